// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A Pi 4's header, as a kernel driver for the guest: a GPIO chip, SPI0 and the board's revision.
 * Above it, gpiolib, spidev and lgpio are the real ones.
 *
 * Each output goes at once to QEMU's debug port, as "gpio PIN LEVEL" or "spi HEX", so the tests
 * know what was lit at the instant of a power cut. They wire the inputs through these files in
 * /sys/module/pi/parameters:
 *
 *   drive    "PIN LEVEL" drives an input, and "PIN -1" lets it go
 *   jumpers  for each pin in turn, the output that is joined to it, or -1
 *   loop     1 joins MOSI to MISO
 */
#include <linux/delay.h>
#include <linux/gpio/driver.h>
#include <linux/io.h>
#include <linux/irq.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <linux/spi/spi.h>

#define PINS 28
#define DEBUG_PORT 0xe9
#define NONE { [0 ... PINS - 1] = -1 }

static int outputs[PINS] = NONE, driven[PINS] = NONE, jumpers[PINS] = NONE;
static bool pulled_up[PINS], levels[PINS], unmasked[PINS], loop;
static unsigned int triggers[PINS];
static struct gpio_chip chip;
static DEFINE_SPINLOCK(lock);

static void report(const char *format, ...)
{
	char text[32];
	va_list values;

	va_start(values, format);
	outsb(DEBUG_PORT, text, vscnprintf(text, sizeof(text), format, values));
	va_end(values);
}

static bool level_of(int pin)
{
	int source = jumpers[pin];

	if (outputs[pin] >= 0)
		return outputs[pin];
	if (source >= 0 && source < PINS && outputs[source] >= 0)
		return outputs[source];
	return driven[pin] >= 0 ? driven[pin] : pulled_up[pin];
}

static void raise_edges(void)
{
	int pin;

	for (pin = 0; pin < PINS; pin++) {
		bool level = level_of(pin);
		unsigned int edge = level ? IRQ_TYPE_EDGE_RISING : IRQ_TYPE_EDGE_FALLING;

		if (xchg(&levels[pin], level) != level && unmasked[pin] && triggers[pin] & edge)
			generic_handle_domain_irq_safe(chip.irq.domain, pin);
	}
}

static int set_output(struct gpio_chip *gc, unsigned int pin, int level)
{
	spin_lock(&lock);
	if (outputs[pin] != level)
		report("gpio %u %d\n", pin, level);
	outputs[pin] = level;
	spin_unlock(&lock);
	raise_edges();
	return 0;
}

static void set(struct gpio_chip *gc, unsigned int pin, int level) { set_output(gc, pin, level); }
static int set_input(struct gpio_chip *gc, unsigned int pin) { return set_output(gc, pin, -1); }
static int get(struct gpio_chip *gc, unsigned int pin) { return level_of(pin); }
static int is_input(struct gpio_chip *gc, unsigned int pin) { return outputs[pin] < 0; }

static int set_bias(struct gpio_chip *gc, unsigned int pin, unsigned long config)
{
	enum pin_config_param bias = pinconf_to_config_param(config);

	if (bias != PIN_CONFIG_BIAS_PULL_UP && bias != PIN_CONFIG_BIAS_PULL_DOWN &&
	    bias != PIN_CONFIG_BIAS_DISABLE)
		return -ENOTSUPP;
	pulled_up[pin] = bias == PIN_CONFIG_BIAS_PULL_UP;
	raise_edges();
	return 0;
}

static void mask(struct irq_data *irq) { unmasked[irq->hwirq] = false; }
static void unmask(struct irq_data *irq) { unmasked[irq->hwirq] = true; }

static int set_trigger(struct irq_data *irq, unsigned int type)
{
	triggers[irq->hwirq] = type;
	return 0;
}

static const struct irq_chip interrupts = {
	.name = "pi",
	.irq_mask = mask,
	.irq_unmask = unmask,
	.irq_set_type = set_trigger,
	.flags = IRQCHIP_IMMUTABLE,
	GPIOCHIP_IRQ_RESOURCE_HELPERS,
};

static struct gpio_chip chip = {
	.label = "pinctrl-bcm2711",
	.base = -1,
	.ngpio = PINS,
	.get = get,
	.set = set,
	.get_direction = is_input,
	.direction_input = set_input,
	.direction_output = set_output,
	.set_config = set_bias,
	.irq.handler = handle_simple_irq,
};

static int drive(const char *text, const struct kernel_param *parameter)
{
	unsigned int pin;
	int level;

	if (sscanf(text, "%u %d", &pin, &level) != 2 || pin >= PINS)
		return -EINVAL;
	driven[pin] = level;
	raise_edges();
	return 0;
}

module_param_call(drive, drive, NULL, NULL, 0200);
module_param_array(jumpers, int, NULL, 0644);
module_param(loop, bool, 0644);

static int transfer(struct spi_controller *bus, struct spi_device *spi, struct spi_transfer *frame)
{
	const u8 *sent = frame->tx_buf;
	unsigned int at;

	fsleep(div_u64(8ULL * USEC_PER_SEC * frame->len, frame->speed_hz));
	spin_lock(&lock);
	report("spi ");
	for (at = 0; sent && at < frame->len; at++)
		report("%02x", sent[at]);
	report("\n");
	spin_unlock(&lock);
	if (frame->rx_buf && loop && sent)
		memcpy(frame->rx_buf, sent, frame->len);
	else if (frame->rx_buf)
		memset(frame->rx_buf, 0, frame->len);
	return 0;
}

static int show_model(struct seq_file *file, void *unused)
{
	seq_puts(file, "Raspberry Pi 4 Model B (emulated)");
	return 0;
}

static int show_revision(struct seq_file *file, void *unused)
{
	return seq_write(file, "\x00\xc0\x31\x14", 4);
}

static int __init start(void)
{
	/* spidev binds only to the parts that it lists, and this is one of them. */
	struct spi_board_info ce0 = { .modalias = "bk4", .max_speed_hz = 125000000 };
	struct platform_device *board = platform_device_register_simple("pi", -1, NULL, 0);
	struct proc_dir_entry *tree = proc_mkdir("device-tree", NULL);
	struct spi_controller *bus;

	if (IS_ERR(board))
		return PTR_ERR(board);
	proc_create_single("model", 0, tree, show_model);
	proc_create_single("linux,revision", 0, proc_mkdir("system", tree), show_revision);

	chip.parent = &board->dev;
	gpio_irq_chip_set_chip(&chip.irq, &interrupts);
	bus = __spi_alloc_controller(&board->dev, 0, false);
	if (!bus)
		return -ENOMEM;
	bus->bus_num = 0;
	bus->transfer_one = transfer;
	if (gpiochip_add_data(&chip, NULL) || spi_register_controller(bus))
		return -EIO;
	return spi_new_device(bus, &ce0) ? 0 : -EIO;
}

module_init(start);
MODULE_DESCRIPTION("A Raspberry Pi's header, for tests");
MODULE_LICENSE("Dual MIT/GPL");

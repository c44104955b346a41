"""The console, as a croupier and a manager use it."""

from playwright.sync_api import expect

from tests.support.browser import Screen
from tests.support.daemon import until
from tests.support.web import PASSWORD

TABLET = (1024, 768)

# What is wrong with the layout of the dialog, or else of the page.
MISFITS = """() => {
  const top = document.querySelector("dialog") ?? document.body;
  const shown = (kinds) => [...top.querySelectorAll(kinds)].filter((it) => it.checkVisibility());
  const named = (fault) => (it) => `${fault}: ${it.outerHTML.slice(0, 110)}`;
  const box = (it) => it.getBoundingClientRect();
  const isSmall = (it) => Math.min(box(it).width, box(it).height) < 43.9;
  const isCut = (it) => box(it).left < -1 || box(it).right > innerWidth + 1 ||
    (it.clientWidth > 0 && it.scrollWidth > it.clientWidth + 1);
  const isBroken = (it) => {
    const range = document.createRange();
    range.selectNodeContents(it);
    return !it.children.length && new Set([...range.getClientRects()].map((r) => r.top)).size > 1;
  };
  const isOffScreen = (it) => box(it).top < 0 || box(it).bottom > innerHeight + 1;
  const targets = "button, a, summary, .tick, .choice label, .field input";
  const whole = ".fields, .page, table, .row, .notice, .caution, #failed, .call, .card";
  return [
    ...shown(targets).filter(isSmall).map(named("small")),
    ...shown(`${whole}, #commands button, footer button`).filter(isCut).map(named("cut")),
    ...shown(".amount, .sums dd, .owed dd").filter(isBroken).map(named("broken")),
    ...shown("footer button, .lost").filter(isOffScreen).map(named("off the screen")),
    ...(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []),
  ];
}"""


class Console(Screen):
    def __init__(self, browser, web, size=TABLET):
        super().__init__(browser, f"{web.url}/console", size, has_touch=True)

    def sign_in(self, name, password=PASSWORD):
        self('#sign-in [name="name"]').fill(name)
        self('#sign-in [name="password"]').fill(password)
        self("#sign-in button").click()
        return self

    def sign_out(self):
        self("#member").click()
        self("#sign-out").click()

    def go_to(self, page):
        self(f'[data-page="{page}"]').click()

    def tap(self, command):
        button = self(f'.slot > [data-command="{command}"]:visible')
        until(lambda: self._is_up_to_date() and button.is_enabled(), 60)
        button.click()

    def _is_up_to_date(self):
        status = self.page.request.get(self.page.url.replace("/console", "/api/status")).json()
        return self("#live").get_attribute("data-token") == status.get("token", "")

    def press(self, label):
        """The button with this label, in the dialog if one is open."""
        within = self("dialog") if self("dialog").count() else self.page
        within.get_by_role("button", name=label, exact=True).click()

    def open_coup(self, coup):
        self(f'[data-coup="{coup}"]:visible button').click()

    def stake(self, *squares, tool=None):
        if tool:
            self.fill_in(tool=tool)
        for square in squares:
            self(f'[data-square="{square}"], [data-call="{square}"]').click()

    def fill_in(self, **fields):
        for name, value in fields.items():
            field = self(f'dialog [name="{name}"]').first
            if field.get_attribute("type") == "radio":
                self(f'dialog [type="radio"][name="{name}"][value="{value}"]').check()
            elif value is True:
                field.check()
            else:
                field.fill(value)

    def submit(self, **fields):
        self.fill_in(**fields)
        self("dialog footer .primary").click()

    def give(self, command, **fields):
        """One of the commands that open a dialog."""
        self.tap(command)
        self.submit(**fields)
        expect(self("dialog")).to_have_count(0)
        expect(self("#failed")).to_be_empty()

    def escape(self):
        self.page.keyboard.press("Escape")
        expect(self("dialog")).to_have_count(0)

    def offered(self):
        return self("[data-command]").evaluate_all("all => all.map(it => it.dataset.command)")

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate(
            "new Promise(it => requestAnimationFrame(() => requestAnimationFrame(it)))"
        )

    def misfits(self):
        return self.page.evaluate(MISFITS)

"""USB devices that type: the keypad, and a scanner in its keyboard mode."""

"""What a manager draws from the journal: sheets, as figures, text, HTML and CSV."""

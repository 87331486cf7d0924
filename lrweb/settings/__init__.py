"""Every setting, declared once: its widget, link key, bounds and help come from here."""

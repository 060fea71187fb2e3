"""What every screen is made of: a canvas, a theme, menus, text fields and the terminal itself."""

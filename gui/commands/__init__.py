"""The menus and the toolbar. A menu is a function that is given the parts that it works on."""

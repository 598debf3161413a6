"""How the shipped models are made. Nothing at run time imports this."""

"""The notebook front end: `%%cilog` cells. Only `%load_ext cilog` imports it."""

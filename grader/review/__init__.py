"""`grade review`: the class in a browser, to be read and marked by hand."""

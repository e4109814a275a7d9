"""Python's tracebacks, as the interpreter and test runners print them."""

TRACEBACK = r"Traceback \(most recent call last\):$"
CHAIN = r"During handling of the above exception|The above exception was the direct cause"
FRAME = r'[ |]*File "(?P<file>[^"]+)", line (?P<line>\d+)'
# A class in a module, a name that ends as exceptions do, or any name of several capitalised words.
EXCEPTION = (
    r"(?:(?:[a-z_][\w<>]*\.(?:[\w<>]+\.)*_?[A-Z]\w*|\w*(?:Error|Exception|Exit|Interrupt|Warning))(?::|$)"
    r"|(?:[A-Z][a-z]+){2,}(?:: |$))"
)
LIBRARY = r'[ |]*File "[^"]*[/\\](?:Lib[/\\]|lib(?:64)?/(?:python|pypy)|lib-python/)'

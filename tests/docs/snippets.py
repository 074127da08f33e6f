"""Run a page's Python blocks, in this process and one namespace.

A comment after `print(...)` is what it prints, and a literal after any other expression is its value.
"""

import ast
import doctest
import io
import tokenize
from contextlib import redirect_stdout, suppress

from tests.docs import shown


def run(block, namespace):
    """Return what the block printed."""
    if block.text.startswith(">>>"):
        return _run_session(block, namespace)
    # Padded, so that a traceback gives the page's line.
    source = "\n" * (block.line - 1) + block.text
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    comments = {one.start[0]: one.string[1:].strip() for one in tokens if one.type == tokenize.COMMENT}
    checks = _Checks(block, comments)
    tree = ast.fix_missing_locations(checks.visit(ast.parse(source, block.page)))
    namespace[checks.name] = checks
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(tree, block.page, "exec"), namespace)
    return printed.getvalue()


def _run_session(block, namespace):
    session = doctest.DocTestParser().get_doctest(
        block.text, namespace, block.page, block.page, block.line - 1
    )
    report = io.StringIO()
    if doctest.DocTestRunner(verbose=False).run(session, out=report.write, clear_globs=False).failed:
        raise block.fault(report.getvalue())
    namespace.update(session.globs)
    return ""


class _Checks(ast.NodeTransformer):
    def __init__(self, block, comments):
        self.block, self.comments, self.name = block, comments, f"_shown_{block.line}"

    def visit_Expr(self, node):
        if (comment := self.comments.get(node.end_lineno)) is None:
            return node
        call = node.value
        if isinstance(call, ast.Call) and getattr(call.func, "id", None) == "print":
            node.value = self._call("printed", comment, call.args, call.keywords)
            return node
        with suppress(ValueError, SyntaxError):
            ast.literal_eval(comment)
            node.value = self._call("valued", comment, [call], [])
        return node

    def _call(self, method, comment, arguments, keywords):
        function = ast.Attribute(ast.Name(self.name, ast.Load()), method, ast.Load())
        return ast.Call(function, [ast.Constant(comment), *arguments], keywords)

    def printed(self, comment, *values, **options):
        print(*values, **options, file=(text := io.StringIO()))
        print(text.getvalue(), end="")
        if not shown.is_text(text.getvalue(), comment):
            raise self.block.fault(f"It printed {text.getvalue()!r}, and the page shows {comment!r}.")

    def valued(self, comment, value):
        if value != ast.literal_eval(comment):
            raise self.block.fault(f"It gave {value!r}, and the page shows {comment}.")

"""Finds the pipelines of a shell script, and gives up on anything that bash and zsh might read otherwise than we do."""

from __future__ import annotations

from boundrun.base.shell import read_word

_LONGEST, _DEEPEST = 100_000, 50  # characters, and levels of nesting
_BLANKS, _WORD_ENDS = " \t", " \t\n|&;()<>"
_REDIRECTIONS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")
_OPENINGS = {"if": ("fi", "then", "elif", "else"), "while": ("done", "do"), "until": ("done", "do"), "{": ("}",)}
_CLOSINGS = ("then", "elif", "else", "fi", "do", "done", "}")
_UNKNOWN = ("case", "select", "function", "coproc", "foreach", "repeat", "in", "esac")


class Unsure(ValueError):
    pass


class Element:
    """One command of a pipeline. A compound one has no words, and has the pipelines that are inside it."""

    def __init__(self, start: int) -> None:
        self.start = self.end = start
        self.words: list[str] = []  # without quotes, assignments and redirections
        self.variables: list[str] = []
        self.inside: list[Pipeline] = []
        self.pipe = (0, 0)  # where the `|` or `|&` after it starts and ends

    def commands(self) -> list[list[str]]:
        return [words for pipeline in self.inside for each in pipeline.elements for words in each.commands()] or [
            self.words
        ]


class Pipeline:
    def __init__(self, elements: list[Element]) -> None:
        self.elements = elements
        self.in_background = False


def pipelines_in(script: str) -> list[Pipeline]:
    """The outermost ones, single commands too. Raises Unsure."""
    return _Reader(script).whole()


def every_pipeline_in(script: str) -> list[Pipeline]:
    """Also those in compound commands and substitutions. Raises Unsure."""
    reader = _Reader(script)
    reader.whole()
    return reader.pipelines + [found for text in reader.backquoted for found in every_pipeline_in(text)]


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0
        self.heredocs: list[
            tuple[str, bool]
        ] = []  # that start after this line: the end word, and whether tabs may lead
        self.pipelines: list[Pipeline] = []
        self.backquoted: list[str] = []

    def whole(self) -> list[Pipeline]:
        if len(self.text) > _LONGEST or "\r" in self.text:
            raise Unsure
        found = self.sequence()
        if self.at < len(self.text) or self.heredocs:
            raise Unsure
        return found

    def sequence(self) -> list[Pipeline]:
        """Up to the end, a `)` or a word that closes something."""
        found: list[Pipeline] = []
        self.depth += 1
        if self.depth > _DEEPEST:
            raise Unsure
        while self.skip_lines() and not self.sees(")") and self.next_word() not in _CLOSINGS:
            chain = [self.pipeline()]
            while self.takes("&&", "||"):
                self.skip_lines()
                chain.append(self.pipeline())
            if self.takes(";", "&") == "&":
                for pipeline in chain:
                    pipeline.in_background = True
            found += chain
        self.depth -= 1
        return found

    def pipeline(self) -> Pipeline:
        while self.next_word() in ("!", "time"):
            self.word()
            if self.next_word().startswith("-"):
                raise Unsure
        elements = [self.element()]
        while not self.sees("||") and (pipe := self.takes("|&", "|")):
            elements[-1].pipe = (self.at - len(pipe), self.at)
            self.skip_lines()
            elements.append(self.element())
        self.pipelines.append(Pipeline(elements))
        return self.pipelines[-1]

    def element(self) -> Element:
        first = self.next_word()
        element = Element(self.at)
        if first in _UNKNOWN or first in _CLOSINGS or self.sees("(("):
            raise Unsure
        is_compound = first in ("for", *_OPENINGS) or self.sees("(")
        if is_compound:
            element.inside = self.compound(first)
        elif first == "[[":
            self.condition()
            element.words = ["[["]
        element.end = self.at
        while True:
            if not self.redirection():
                if not self.next_word() and not self.sees("<(", ">("):
                    break
                if is_compound and self.next_word() in _CLOSINGS:
                    break
                name, equals, _ = (word := self.word()).partition("=")
                if is_compound:
                    raise Unsure
                is_variable = equals and name.isidentifier() and not element.words
                (element.variables if is_variable else element.words).append(word)
            element.end = self.at
        if element.end == element.start or self.sees("("):  # nothing at all, a function, an array or a pattern
            raise Unsure
        return element

    def compound(self, first: str) -> list[Pipeline]:
        if self.takes("("):
            return self.up_to_parenthesis()
        if first == "for":
            while self.next_word():
                self.word()
            self.takes(";")
            if not self.skip_lines() or self.next_word() != "do":
                raise Unsure
        closing, *middles = _OPENINGS.get(first, ("done",))
        inside: list[Pipeline] = []
        while True:
            self.word()
            inside += self.sequence()
            if self.next_word() == closing:
                self.word()
                return inside
            if self.next_word() not in middles:
                raise Unsure

    def condition(self) -> None:
        while self.next_word() != "]]":
            if not self.takes("&&", "||", "(", ")", "<", ">"):
                self.word()
        self.word()

    def up_to_parenthesis(self) -> list[Pipeline]:
        inside = self.sequence()
        if not self.takes(")"):
            raise Unsure
        return inside

    def redirection(self) -> bool:
        self.skip_blanks()
        before = self.at
        self.at += self.text[self.at : self.at + 1].isdigit()
        is_attached = self.text[self.at : self.at + 1] in ("<", ">") or self.at == before
        if not is_attached or self.sees("<(", ">(") or not (operator := self.takes(*_REDIRECTIONS)):
            self.at = before
            return False
        target = self.word()
        if operator in ("<<", "<<-"):
            self.heredocs.append((target, operator == "<<-"))
        return True

    def word(self) -> str:
        self.skip_blanks()
        start = self.at
        if self.takes("<(", ">("):
            self.up_to_parenthesis()
        while self.at < len(self.text) and self.text[self.at] not in _WORD_ENDS:
            self.piece(is_quoted=False)
        if self.at == start:
            raise Unsure
        return read_word(self.text[start : self.at], 0)[0]

    def piece(self, is_quoted: bool) -> None:
        """One character of a word, or all that a quote or a `$` opens there."""
        text, at = self.text, self.at
        if text.startswith("$((", at):
            self.past("))", at + 3, refused="(`'\"")
        elif text.startswith("$(", at):
            self.at += 2
            self.up_to_parenthesis()
        elif text.startswith("${", at):
            self.past("}", at + 2, refused="{`'\"(")
        elif text[at] == "`":
            self.past("`", at + 1, refused="\\")
            self.backquoted.append(text[at + 1 : self.at - 1])
        elif text.startswith("$'", at) and not is_quoted:
            self.past("'", at + 2)
            if text[self.at - 2] == "\\":
                raise Unsure
        elif text[at] == "'" and not is_quoted:
            self.past("'", at + 1)
        elif text[at] == '"':
            self.at += 1
            while not text.startswith('"', self.at):
                if self.at >= len(text):
                    raise Unsure
                self.piece(is_quoted=True)
            self.at += 1
        else:
            self.at += 2 if text[at] == "\\" else 1

    def past(self, closing: str, start: int, refused: str = "") -> None:
        end = self.text.find(closing, start)
        if end < 0 or any(char in self.text[start:end] for char in refused):
            raise Unsure
        self.at = end + len(closing)

    def skip_blanks(self) -> None:
        while self.at < len(self.text) and (self.text[self.at] in _BLANKS or self.text.startswith("\\\n", self.at)):
            self.at += 1 + (self.text[self.at] == "\\")
        if self.text.startswith("#", self.at):
            self.at = self.end_of_line()

    def skip_lines(self) -> bool:
        """Returns whether anything is left."""
        while self.takes("\n"):
            while self.heredocs and self.at < len(self.text):
                line, self.at = self.text[self.at : self.end_of_line()], self.end_of_line() + 1
                if (line.lstrip("\t") if self.heredocs[0][1] else line) == self.heredocs[0][0]:
                    del self.heredocs[0]
        return self.at < len(self.text)

    def end_of_line(self) -> int:
        end = self.text.find("\n", self.at)
        return len(self.text) if end < 0 else end

    def next_word(self) -> str:
        """As it is written, as far as a keyword could reach."""
        self.skip_blanks()
        end = self.at
        while end < min(len(self.text), self.at + 12) and self.text[end] not in _WORD_ENDS:
            end += 1
        return self.text[self.at : end]

    def sees(self, *texts: str) -> str:
        self.skip_blanks()
        return next((text for text in texts if self.text.startswith(text, self.at)), "")

    def takes(self, *texts: str) -> str:
        seen = self.sees(*texts)
        self.at += len(seen)
        return seen

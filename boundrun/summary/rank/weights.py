"""The one table of chances. A piece is shown when its chance times MISS_BYTES exceeds its size.

Most are the chance that the reader needs something from a list of lines. Spread over that list, a chance of 0.1 pays
for its first 1,000 bytes, and lists share a budget that is too small in proportion to their chances.
"""

MISS_BYTES = 10_000  # what one more call costs an agent, in bytes of output
SURE = 1.0  # these pieces come first, in their order: totals, headlines, credentials, --keep

# Of the room, the most that each kind of sure piece may take.
TOTALS_SHARE = 0.25
HEADLINES_SHARE = 0.7
KEEP_SHARE = 0.7
CREDENTIALS_SHARE = 0.25
LAST_LINES_SHARE = 0.25  # of a run that was cut short

# For each failure that is shown.
EVIDENCE = 0.18  # values, source lines, the project's frames
CONTEXT = 0.03
PRINTED = 0.15  # by the test itself, from the last line back
MINOR = 0.003
LATER_CAUSE = 0.4  # the nth cause's detail counts 1 / (1 + n * this)
VARIANT = 0.5  # and that of another member of a cause this much
ASIDE = 0.2  # and that of a warning, a logged trace or a failure outside the failed step
REPEATED = 0.3  # and that of a failure which the reader has had twice already

# Lists of blocks.
MORE_HEADLINES = 0.8
OTHER_WORDS = 0.2  # members of a cause that say something else
OTHER_ALARMS = 0.4  # the same, where one line is all that is known of each
FLOOD_OF_VALUES = 0.1  # and this much of either, where there are too many to fix one by one
OTHER_PLACES = 0.04
FEW_NAMES = 0.25  # of failures that are few enough to be fixed one by one
MANY_NAMES = 0.02
WARNINGS = 0.25
WARNINGS_BESIDE_FAILURES = 0.08
LOGGED_TRACES = 0.08
OTHER_STEPS = 0.1  # failures outside the step that failed

# Lists of single lines.
MORE_TOTALS = 0.05
MADE = 0.09  # what a tool made or changed
ROLL = 0.6  # names and outcomes of tests that did not fail, if they are few
PRINTS = 0.8  # lines that no handler knows, if all would fit; of more, less in proportion
PRINTS_BESIDE_FAILURES = 0.55
PRINTS_OF_NO_TOOL = 0.25  # where they stand among no tool's lines
FLOOD_OF_PRINTS = 0.09  # the least, however many they are
TABLE = 0.5
NEW_LINES = 1.5  # since the last run
NEARLY_WHOLE = 0.05  # that anything is needed of what a summary leaves out

# Content that was asked for.
HUNK = 0.6
LESSER_HUNK = 0.2  # in a test, a document or a changelog; only comments; the same change as elsewhere
PLAIN_HUNK = 0.15  # of that, for a change that touches no condition, number, definition or way out
GENERATED_HUNK = 0.01
HUNK_CONTEXT = 0.05
SECTIONS = 0.8
SECTION_DETAIL = 0.5
LISTING = 0.45
KINDS = 0.25  # one line of each kind in a listing

# One line that no handler knows. First what it is worth by itself.
STRONG_ALARM = 0.6
WEAK_ALARM = 0.2
WARNING = 0.04
PLACE = 0.15  # it starts with a file and a line
COUNTS = 0.3  # of tests, near an end
ADDRESS = 0.5  # of a server
ODD = 0.3  # its words are new to the log, and few lines' are
RARE_VALUE = 0.2
FIRST_OF_FAMILY = 0.02
NOT_IN_PASSING_RUN = 0.1
AGAIN = 0.45  # for each earlier line of its family
# Then what it gains from its neighbours, and how much of that each line passes on.
NEAR = 0.5
AFTER_ALARM, BEFORE_ALARM, THROUGH_ROUTINE = 0.9, 0.7, 0.6
LAST_WORDS, BEFORE_END = 0.35, 0.95
# Then how much of the gain counts: all for a rare line, and less in a family of more than FAMILY lines.
FAMILY = 10
DULL = 0.05  # a rule, a library's frame, a test that passed
NOISE = 0.2  # what a handler calls noise, where nothing else explains the failure
# Then where it stands.
OUTSIDE_FAILED_STEP = 0.1
IN_PASSING_RUN = 0.03
ACCOUNTED_FOR = 0.08  # handlers have explained the outcome
ACCOUNTED_FOR_IN_PIPELINE = 0.3
# And the most that all such lines may have together.
ALL_IN_PASSING_RUN = 0.1
ALL_ACCOUNTED_FOR = 0.3

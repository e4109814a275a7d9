"""The JVM's stack traces, as programs, Maven and Gradle print them."""

THROWN = r"(?:[a-z]\w*\.)+[A-Z][\w$]*(?::|$| at )"
HEADLINE = r"\s*(?:Caused by: )?" + THROWN
TRACE = r"\s+at \S|\s*\.\.\. \d+ (?:more|common)|\s*(?:Caused by|Suppressed):"
# Reports give a test's class with or without its package, so its id leaves that out.
CLASS = r"(?:[a-z_]\w*\.)*+(?P<parent>[\w$]+)"
LIBRARY = (
    r"\s+at (?:[\w.@-]*/{1,2})?(?:java|javax|jakarta|jdk|sun|com\.sun|kotlinx?|scala|groovy|junit|worker\.org|reactor"
    r"|io\.netty|net\.rubygrapefruit|com\.(?:esotericsoftware|google\.(?:common|inject))"
    r"|org\.(?:junit|testng|gradle|opentest4j|assertj|hamcrest|mockito|spockframework|springframework"
    r"|hibernate|codehaus|eclipse\.(?:aether|jetty|sisu)|jetbrains|apache\.(?:maven|catalina|tomcat|coyote)))\."
)

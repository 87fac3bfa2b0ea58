# Exits with 0 if its argument is a true comparison of finite numbers. It may use awk's
# arithmetic, comparisons, && || ! and ?:, and sqrt, log and exp. awk itself reads a word such as nan
# as 0, takes a NaN to equal anything, and takes "$a - $b" with an empty $a for a negative number.

function refuse(why) {
    print why >"/dev/stderr"
    exit 1
}

function advance() {
    sub(/^[ \t\n]+/, "", text)
    if (!match(text, /^(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[A-Za-z_]+|[<>=!]=|&&|\|\|)/))
        RLENGTH = 1
    token = substr(text, 1, RLENGTH)
    text = substr(text, RLENGTH + 1)
}

function expect(wanted) {
    if (token != wanted)
        refuse("'" token "' stands where " (wanted == "" ? "the end" : "'" wanted "'") " should be")
    advance()
}

function finite(value) {
    if (sprintf("%g", value) !~ /^-?[0-9]/)
        refuse("a part of it is " value)
    return value
}

function operand(    first, value) {
    first = token
    if (first == "-" && text ~ /^[ \t\n]/)
        refuse("a number is missing before '-'")
    advance()
    if (first ~ /^\.?[0-9]/)
        return finite(first + 0)
    if (first == "-")
        return -expression(binding["^"])
    if (first == "!")
        return !expression(binding["^"])
    if (first ~ /^(sqrt|log|exp)$/)
        expect("(")
    else if (first != "(")
        refuse("'" first "' stands where a number should be")
    value = expression(1)
    expect(")")
    return finite(first == "(" ? value : first == "sqrt" ? sqrt(value) : \
        first == "log" ? log(value) : exp(value))
}

function apply(operator, a, b) {
    if (binding[operator] == binding["<"]) {
        compared = 1
        return operator ~ /^</ && a < b || operator ~ /^>/ && a > b || \
            operator ~ /=$/ && (operator == "!=" ? a != b : a == b)
    }
    if (operator ~ /^[\/%]$/ && b == 0)
        refuse("it divides by zero")
    return operator == "||" ? a || b : operator == "&&" ? a && b : operator == "+" ? a + b : \
        operator == "-" ? a - b : operator == "*" ? a * b : operator == "/" ? a / b : \
        operator == "%" ? a % b : a ^ b
}

# The value up to the next operator that binds less tightly than `least`.
function expression(least,    value, operator, right, other) {
    value = operand()
    while (token in binding && binding[token] >= least) {
        operator = token
        advance()
        right = expression(binding[operator] + (operator !~ /^[?^]$/))
        if (operator == "?") {
            expect(":")
            other = expression(1)
            value = value ? right : other
        } else {
            value = finite(apply(operator, value, right))
        }
    }
    return value
}

BEGIN {
    levels = split("?,||,&&,< <= == != >= >,+ -,* / %,^", level, ",")
    for (i = 1; i <= levels; i++)
        for (j = split(level[i], operators, " "); j > 0; j--)
            binding[operators[j]] = i
    text = ARGV[1]
    advance()
    truth = expression(1)
    expect("")
    if (!compared)
        refuse("it compares nothing")
    exit !truth
}

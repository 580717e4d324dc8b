package search

import (
	"go/types"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gomut/gomut/internal/tools/suggest/catalog"
	"github.com/gomut/gomut/internal/tools/suggest/executor"
)

// longestText bounds what varying makes of a string.
const longestText = 400

// These are the day and the time for a test in which any past one will do.
const (
	simpleDay  = "1990-01-01"
	simpleTime = simpleDay + "T00:00:00Z"
)

// literal makes up a text, a time, a boolean or a number. Here and elsewhere, a choice that is listed twice is twice as likely.
func (g *generator) literal(t *catalog.Type) value {
	v := value{Kind: executor.Literal, Type: t.Index}
	switch {
	case t.IsText():
		v.Text = g.text()
	case t.IsTime():
		// The choices include times before and after any day on which a test will run.
		v.Text = pick(g, []string{simpleTime, simpleTime, "1996-02-29T12:30:45Z", "1999-12-31T23:59:59Z", "2100-01-01T00:00:00Z"})
	case t.Is(types.IsBoolean):
		v.Text = strconv.FormatBool(g.oneIn(2))
	case t.IsDuration() && g.oneIn(2):
		v.Text = strconv.FormatInt(int64(g.duration()), 10)
	default:
		v.Text = fit(t, g.number())
	}
	return v
}

func (g *generator) duration() time.Duration {
	const day = 24 * time.Hour
	return pick(g, []time.Duration{time.Millisecond, time.Second, time.Minute, time.Hour, day, 7 * day, 30 * day, 365 * day}) * time.Duration(pick(g, []int{1, 1, 1, 2, 5, -1}))
}

// words returns the constants to draw on: mostly those of the function that is aimed at.
func (g *generator) words() dictionary {
	if g.oneIn(3) {
		return g.constants
	}
	return g.near
}

func (g *generator) number() *big.Float {
	switch numbers := g.words().numbers; {
	case len(numbers) > 0 && g.oneIn(2):
		n := parseNumber(pick(g, numbers))
		return n.Add(n, big.NewFloat(pick(g, []float64{0, 0, 0, 1, -1})))
	case g.oneIn(12):
		return parseNumber(pick(g, []string{"127", "255", "256", "65535", "2147483647", "9223372036854775807", "-9223372036854775808", "18446744073709551615"}))
	case g.oneIn(6):
		return big.NewFloat(pick(g, []float64{1, 1, -1, 1.5, 9.99}) * math.Pow10(g.IntN(22)-3))
	}
	return big.NewFloat(pick(g, []float64{0, 0, 1, 1, 2, 3, -1, -2, 5, 10, 42, 100, 0.5, 1.5, -1.5}))
}

func parseNumber(text string) *big.Float {
	const precision = 80
	n, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	if err != nil {
		return new(big.Float)
	}
	return n
}

// fit returns the literal of a type that is nearest to a number.
func fit(t *catalog.Type, n *big.Float) string {
	kind := t.Go.Underlying().(*types.Basic).Kind()
	bits := int(8 * types.SizesFor("gc", "amd64").Sizeof(t.Go))
	switch {
	case t.Is(types.IsFloat):
		const largest = 1e38
		x, _ := n.Float64()
		return strconv.FormatFloat(min(max(x, -largest), largest)+0, 'g', -1, bits)
	case kind == types.Int || kind == types.Uint:
		bits = 32 // A larger constant would not compile for every system.
	}
	if t.Is(types.IsUnsigned) {
		u, _ := n.Uint64()
		return strconv.FormatUint(min(u, math.MaxUint64>>(64-bits)), 10)
	}
	i, _ := n.Int64()
	return strconv.FormatInt(min(max(i, math.MinInt64>>(64-bits)), math.MaxInt64>>(64-bits)), 10)
}

// text makes up a text that can serve as a whole argument.
func (g *generator) text() string {
	switch recorded := g.byType[executor.StringType]; {
	case len(recorded) > 0 && g.oneIn(3):
		return pick(g, recorded).Text
	case len(g.texts) > 0 && g.oneIn(3):
		return pick(g, g.texts)
	case g.oneIn(4):
		return g.word() + g.word()
	}
	return g.word()
}

// word makes up a short piece of a text.
func (g *generator) word() string {
	switch texts := g.words().texts; {
	case len(texts) > 0 && !g.oneIn(3):
		return pick(g, texts)
	case g.oneIn(4):
		return g.number().Text('f', -1)
	}
	return pick(g, []string{"", "a", "b", "x", "abc", "A", "Z", "z", " ", "0", "1", "9", "-", ".", ",", "/", ":", "*", "\"", "\\", "\n", "é"})
}

// varyLiteral changes a literal a little.
func (g *generator) varyLiteral(v *value) {
	switch t := g.Types[v.Type]; {
	case t.IsText():
		if text := g.varyText(v.Text); len(text) <= max(longestText, len(v.Text)) {
			v.Text = text
		}
	case t.IsTime():
		at, _ := time.Parse(time.RFC3339Nano, v.Text)
		constant, _ := g.number().Int64()
		v.Text = shifted(at, pick(g, []time.Duration{g.duration(), time.Duration(constant), -time.Duration(constant)}))
	case t.Is(types.IsBoolean):
		v.Text = strconv.FormatBool(v.Text != "true")
	default:
		v.Text = fit(t, g.varyNumber(parseNumber(v.Text)))
	}
}

func shifted(at time.Time, by time.Duration) string { return at.Add(by).Format(time.RFC3339Nano) }

func (g *generator) varyNumber(n *big.Float) *big.Float {
	switch g.IntN(6) {
	case 0, 1:
		return n.Add(n, big.NewFloat(pick(g, []float64{1, -1})))
	case 2:
		return n.Mul(n, parseNumber(pick(g, []string{"-1", "2", "10", "0.5", "0.1", "1000"})))
	case 3:
		return n.Add(n, g.number())
	case 4:
		return n.Mul(n, g.number())
	}
	return g.number()
}

// token matches the pieces of a text that are worth changing whole.
var token = regexp.MustCompile(`(?s)\d+|\pL+|.`)

// varyText makes one random change to a text: it deletes, replaces, inserts or repeats a piece.
func (g *generator) varyText(text string) string {
	if changed, ok := g.varyPart(text); ok && g.oneIn(2) {
		return changed
	}
	if changed, ok := g.varyEncoded(text); ok && g.oneIn(2) {
		return changed
	}
	if g.oneIn(8) {
		return g.swapConstant(text)
	}
	// This change keeps the length, since a parser of a fixed format refuses a wrong length before it looks at any character.
	if text != "" && g.oneIn(8) {
		at := g.IntN(len(text))
		return text[:at] + pick(g, []string{"x", "0", "9", "-", " "}) + text[at+1:]
	}
	from, to := len(text), len(text)
	if tokens := token.FindAllStringIndex(text, -1); len(tokens) > 0 && !g.oneIn(6) {
		first := g.IntN(len(tokens))
		from, to = tokens[first][0], tokens[min(first+pick(g, []int{0, 0, 0, 1, 2}), len(tokens)-1)][1]
		if g.oneIn(4) {
			from += g.IntN(to - from)
			to = from + 1
		}
	}
	before, part, after := text[:from], text[from:to], text[to:]
	if _, err := strconv.Atoi(part); err == nil && g.oneIn(2) {
		return before + g.varyNumber(parseNumber(part)).Text('f', 0) + after
	}
	switch g.IntN(12) {
	case 0, 1:
		return before + after
	case 2, 3, 4:
		return before + g.word() + after
	case 5, 6, 7:
		return before + g.word() + part + after
	case 8:
		return pick(g, []string{before, before + part, part + after, before + part + part + after})
	case 9:
		return before + pick(g, []func(string) string{strings.ToUpper, strings.ToLower})(part) + after
	case 10:
		return text + g.word() + pick(g, []string{"", g.text()})
	}
	other := g.text()
	return before + other[g.IntN(len(other)+1):]
}

// Package phrase words figures and cuts, so that the page, the command and the
// exports all say them alike.
package phrase

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rundown/rundown/renderer/opt"
	"github.com/rundown/rundown/renderer/transcript"
)

// NotReported stands for a figure that the file does not hold.
const NotReported = "not reported"

// Number prints n with thousands commas.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Figure prints a count, or NotReported.
func Figure(n opt.Int) string {
	if !n.Known() {
		return NotReported
	}
	return Number(n.OrZero())
}

// Count prints "1 call" or "2 calls".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Short prints a count in about three digits: 950, 69.1k, 1.2M.
func Short(n int64) string {
	switch {
	case n < 1000:
		return strconv.FormatInt(n, 10)
	case n < 999_950:
		return scaled(n, 1e3) + "k"
	case n < 999_950_000:
		return scaled(n, 1e6) + "M"
	}
	return scaled(n, 1e9) + "B"
}

// Size prints a number of bytes.
func Size(n int64) string {
	switch {
	case n < 1000:
		return Count(n, "byte")
	case n < 999_950:
		return scaled(n, 1e3) + " KB"
	case n < 999_950_000:
		return scaled(n, 1e6) + " MB"
	}
	return scaled(n, 1e9) + " GB"
}

func scaled(n int64, unit float64) string {
	return strings.TrimSuffix(strconv.FormatFloat(float64(n)/unit, 'f', 1, 64), ".0")
}

// Duration prints milliseconds: 40ms, 8.1s, 2m 10s, 1h 5m.
func Duration(millis int64) string {
	seconds := (millis + 500) / 1000
	switch {
	case millis < 100:
		return fmt.Sprintf("%dms", millis)
	case millis < 59_950:
		return fmt.Sprintf("%.1fs", float64(millis)/1000)
	case seconds < 3600:
		return fmt.Sprintf("%dm %ds", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%dh %dm", seconds/3600, seconds%3600/60)
}

// Dollars prints a cost, with enough decimals that a small one is not $0.00.
func Dollars(usd float64) string {
	switch {
	case usd == 0 || usd >= 1:
		return Cents(usd)
	case usd < 0.0000005:
		return "under $0.000001"
	case usd < 0.00005: // as a short sample of an evaluation costs
		return fmt.Sprintf("$%.6f", usd)
	}
	return fmt.Sprintf("$%.4f", usd)
}

// Cents prints "$1,204.50".
func Cents(usd float64) string {
	digits := fmt.Sprintf("%.2f", usd)
	for at := len(digits) - len("000.00"); at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return "$" + digits
}

// NoUsage stands for tokens or a cost that t lacks.
func NoUsage(t transcript.Totals) string {
	if t.UsageUnread {
		return "not read"
	}
	return NotReported
}

// ShortTokens prints one of t's token counts in about three digits, and marks a lower bound.
func ShortTokens(count opt.Int, t transcript.Totals) string {
	switch {
	case !count.Known():
		return NoUsage(t)
	case t.LowerBound:
		return "≥ " + Short(count.OrZero())
	}
	return Short(count.OrZero())
}

// Tokens prints "2,706 in / 286 out tokens", with the caveats that apply.
func Tokens(t transcript.Totals) string {
	if !t.HasTokens() {
		return "tokens " + NoUsage(t)
	}
	text := Figure(t.Input) + " in / " + Figure(t.Output) + " out tokens"
	if !t.Input.Known() {
		text = "input " + NotReported + ", " + Figure(t.Output) + " out tokens"
	} else if !t.Output.Known() {
		text = "output " + NotReported + ", " + Figure(t.Input) + " in tokens"
	}
	if t.ReasoningApart && t.Reasoning.OrZero() > 0 {
		text += " plus " + Figure(t.Reasoning) + " reasoning"
	}
	if t.LowerBound {
		text += " (a lower bound)"
	}
	return text + Coverage(t.TokenCalls, t.ModelCalls)
}

// Cost prints a recorded cost with its caveat, or "cost not reported".
func Cost(t transcript.Totals) string {
	if !t.Cost.Known() {
		return "cost " + NoUsage(t)
	}
	return Dollars(t.Cost.OrZero()) + Coverage(t.CostCalls, t.ModelCalls)
}

// Coverage returns " (reported by 10 of 11 calls)" for a partial sum, else "".
func Coverage(covered int64, calls opt.Int) string {
	if covered == 0 || covered >= calls.OrZero() {
		return ""
	}
	return fmt.Sprintf(" (reported by %s of %s calls)", Number(covered), Number(calls.OrZero()))
}

// Uncounted says which delegation the figures leave out or lump together, or "".
func Uncounted(f transcript.Figures) string {
	switch {
	case f.Total.Uncounted > 0:
		return "The figures leave out " + Count(f.Total.Uncounted, "sub-agent") + " whose usage is not in the supplied files."
	case f.Main.Unsplit:
		return "Delegation happened, but it was not counted separately."
	}
	return ""
}

// Capital starts text with a capital, if it starts with a letter from a to z.
func Capital(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Package opt holds figures that a file may not have reported. The zero value
// of each type is "not reported", which is never the same as 0.
package opt

import "math"

// Int is a count, or a duration in milliseconds. It takes one word, because a
// large session holds millions of them.
type Int struct{ flipped int64 }

// IntOf returns the reported figure n.
func IntOf(n int64) Int { return Int{n ^ math.MinInt64} }

// Known says whether the figure was reported.
func (i Int) Known() bool { return i.flipped != 0 }

// Get returns the figure, or 0 and false.
func (i Int) Get() (int64, bool) {
	if !i.Known() {
		return 0, false
	}
	return i.flipped ^ math.MinInt64, true
}

// OrZero is for arithmetic and comparison, never for display.
func (i Int) OrZero() int64 {
	n, _ := i.Get()
	return n
}

// Or returns i if it was reported, else other.
func (i Int) Or(other Int) Int {
	if i.Known() {
		return i
	}
	return other
}

// Plus adds whichever of the two figures were reported. A sum that does not fit
// stops at the largest figure, instead of changing its sign.
func (i Int) Plus(other Int) Int {
	if !other.Known() {
		return i
	}
	a, b := i.OrZero(), other.OrZero()
	if b > 0 {
		return IntOf(min(a, math.MaxInt64-b) + b)
	}
	return IntOf(max(a, -math.MaxInt64-b) + b)
}

// Float is a fractional figure, such as a cost.
type Float struct{ inverted uint64 }

// FloatOf returns the reported figure f.
func FloatOf(f float64) Float { return Float{^math.Float64bits(f)} }

// Known says whether the figure was reported.
func (f Float) Known() bool { return f.inverted != 0 }

// Get returns the figure, or 0 and false.
func (f Float) Get() (float64, bool) {
	if !f.Known() {
		return 0, false
	}
	return math.Float64frombits(^f.inverted), true
}

// OrZero is for arithmetic and comparison, never for display.
func (f Float) OrZero() float64 {
	n, _ := f.Get()
	return n
}

// Or returns f if it was reported, else other.
func (f Float) Or(other Float) Float {
	if f.Known() {
		return f
	}
	return other
}

// Plus adds whichever of the two figures were reported.
func (f Float) Plus(other Float) Float {
	if !other.Known() {
		return f
	}
	return FloatOf(f.OrZero() + other.OrZero())
}

// Times scales f and rounds it: seconds.Times(1000) is milliseconds. A result
// that is too large for an Int is no figure.
func (f Float) Times(scale float64) Int {
	if scaled := math.Round(f.OrZero() * scale); f.Known() && math.Abs(scaled) < 1<<62 {
		return IntOf(int64(scaled))
	}
	return Int{}
}

package phrase

import "testing"

func TestASmallCostKeepsItsDigits(t *testing.T) {
	for usd, want := range map[float64]string{0.3009: "$0.3009", 0.00005: "$0.0001", 0.000012: "$0.000012", 1e-9: "under $0.000001"} {
		if got := Dollars(usd); got != want {
			t.Errorf("%g is %q, not %q", usd, got, want)
		}
	}
}

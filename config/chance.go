package config

import (
	"errors"
	"fmt"
	"strings"
)

// Chance is a probability in parts of [Certain], so that decimals add up exactly.
type Chance int64

// Certain is a probability of 1.
const Certain Chance = 1e12

const chanceDecimals = 12

// Float64 returns the probability, from 0 to 1.
func (c Chance) Float64() float64 { return float64(c) / float64(Certain) }

// String returns the probability as an exact decimal, such as "0.05".
func (c Chance) String() string {
	return strings.TrimSuffix(strings.TrimRight(formatDecimal(int64(c), chanceDecimals), "0"), ".")
}

func parseChance(text string) (Chance, error) {
	parts, err := parseDecimal(text, chanceDecimals)
	switch {
	case errors.Is(err, errTooFine):
		return 0, fmt.Errorf("%s has more than %d decimals; round it", quote(text), chanceDecimals)
	case err != nil || Chance(parts) > Certain:
		return 0, fmt.Errorf("%s is not a probability; write a number from 0 to 1, such as 0.05 for 5%%", quote(text))
	}
	return Chance(parts), nil
}

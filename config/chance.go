package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/redrain/redrain/config/internal/spelling"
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

// ParseChance reads a probability as a file has it: 0.05, 5% or 50‰.
func ParseChance(text string) (Chance, error) {
	number, decimals := text, chanceDecimals
	if percent, ok := spelling.CutUnit(text, "%"); ok {
		number, decimals = percent, decimals-2
	} else if permille, ok := spelling.CutUnit(text, "‰"); ok {
		number, decimals = permille, decimals-3
	}
	parts, err := parseNumber(number, decimals)
	switch {
	case isAmbiguous(err):
		return 0, err
	case errors.Is(err, errTooFine):
		return 0, fmt.Errorf("%s has more than %d decimals; round it", quote(text), chanceDecimals)
	case err != nil || Chance(parts) > Certain:
		return 0, fmt.Errorf("%s is not a probability; write a number from 0 to 1 or a percentage, such as 0.05 or 5%%", quote(text))
	}
	return Chance(parts), nil
}

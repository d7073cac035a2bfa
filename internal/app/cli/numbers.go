package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/redrain/redrain/config"
)

func number(n int64) string { return grouped(strconv.FormatInt(n, 10)) }

// count writes "1 point" or "6,605 points".
func count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(int64(n)) + " " + noun
}

// grouped puts commas between the thousands of a number that is not negative.
func grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}

func money(currency config.Currency, minor int64) string {
	return grouped(currency.Format(minor)) + " " + currency.Code
}

// rate picks the unit in which at least one prize goes.
func rate(perSecond *float64) string {
	if perSecond == nil {
		return "unlimited"
	}
	n, unit := *perSecond, "s"
	if n < 1 {
		n, unit = n*60, "m"
	}
	if n < 1 {
		n, unit = n*60, "h"
	}
	return fmt.Sprintf("%s/%s", grouped(strconv.FormatFloat(math.Round(n*100)/100, 'f', -1, 64)), unit)
}

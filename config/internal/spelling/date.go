package spelling

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
)

var (
	yearFirst   = regexp.MustCompile(`^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?: ?[日号號]|\.? |[t,_]|\.?$)`)
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(?:[t ]|$)`)
	yearLast    = regexp.MustCompile(`^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})(?:[t, ]|$)`)
	dayAndMonth = regexp.MustCompile(`^(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de )?(\pL+)\.?,?[ -](?:de )?(\d{4})(?:[, ]|$)`)
	monthAndDay = regexp.MustCompile(`^(\pL+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(?:[, ]|$)`)
	zoneSuffix  = regexp.MustCompile(`(?:z|utc|gmt|(?:utc|gmt)? ?([+-])(\d\d?)(?::?([0-5]\d))?)$`)
)

// Moment is a reading of a clock, held as UTC, and that clock's offset if one was given.
type Moment struct {
	Wall   time.Time
	Offset *time.Duration
}

// Time reads a date, and perhaps a time of day and an offset.
func Time(text string) (moment Moment, err error) {
	date, clock, err := cutDate(Fold(text))
	if clock = strings.TrimPrefix(strings.Trim(clock, ", "), "at "); err != nil || clock == "" {
		return Moment{Wall: date}, err
	}
	if m := zoneSuffix.FindStringSubmatch(clock); m != nil {
		offset, err := time.ParseDuration(m[1] + cmp.Or(m[2], "0") + "h" + cmp.Or(m[3], "0") + "m")
		if err != nil || offset > 14*time.Hour || offset < -12*time.Hour {
			return Moment{}, ErrUnknown
		}
		moment.Offset, clock = &offset, strings.TrimSuffix(clock, m[0])
	}
	sinceMidnight, ok := Clock(clock)
	if !ok {
		return Moment{}, ErrUnknown
	}
	moment.Wall = date.Add(sinceMidnight)
	return moment, nil
}

func cutDate(text string) (date time.Time, rest string, err error) {
	var m []string
	matches := func(pattern *regexp.Regexp) bool {
		m = pattern.FindStringSubmatch(text)
		return m != nil
	}
	switch {
	case matches(yearFirst), matches(compactDate):
		date, err = dateOf(m[1], m[2], m[3])
	case matches(yearLast):
		date, err = eitherOrder(m[1], m[2], m[3], m[4])
	case matches(dayAndMonth):
		date, err = dateOf(m[3], monthNumber(m[2]), m[1])
	case matches(monthAndDay):
		date, err = dateOf(m[3], monthNumber(m[1]), m[2])
	default:
		return time.Time{}, "", ErrUnknown
	}
	return date, text[len(m[0]):], err
}

// eitherOrder knows that those who write dots put the day first.
func eitherOrder(first, mark, second, year string) (time.Time, error) {
	dayFirst, dayErr := dateOf(year, second, first)
	monthFirst, monthErr := dateOf(year, first, second)
	switch {
	case mark == "." || monthErr != nil:
		return dayFirst, dayErr
	case dayErr != nil || dayFirst.Equal(monthFirst):
		return monthFirst, monthErr
	}
	return time.Time{}, fmt.Errorf("is ambiguous; write %s for %s, or %s for %s",
		dayFirst.Format(time.DateOnly), dayFirst.Format("2 January"), monthFirst.Format(time.DateOnly), monthFirst.Format("2 January"))
}

func dateOf(year, month, day string) (time.Time, error) {
	date, err := time.Parse("2006-1-2", year+"-"+month+"-"+day)
	if err != nil {
		return time.Time{}, ErrUnknown
	}
	return date, nil
}

// monthNumber takes a name in English, German, French or Spanish, or three or
// more of its letters. It returns "" unless exactly one month fits.
func monthNumber(word string) (number string) {
	for i, names := range [...]string{
		"january januar janvier enero", "february februar février febrero", "march märz mars marzo", "april avril abril",
		"may mai mayo", "june juni juin junio", "july juli juillet julio", "august août agosto",
		"september septembre septiembre", "october oktober octobre octubre", "november novembre noviembre", "december dezember décembre diciembre",
	} {
		if len(word) >= 3 && strings.Contains(" "+names, " "+word) {
			if number != "" {
				return ""
			}
			number = fmt.Sprint(i + 1)
		}
	}
	return number
}

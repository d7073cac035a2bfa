package spelling

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

const day = 24 * time.Hour

var (
	clockPattern = regexp.MustCompile(`^(上午|早上|凌晨|中午|下午|晚上)? ?(\d\d?)` +
		`(?: ?[:.h点點时時] ?(\d\d)分?(?::?(\d\d(?:[.,]\d+)?)秒?)?|( ?[h点點时時]))? ?(am|pm|a\.m\.|p\.m\.|uhr)?$`)
	compactClock = regexp.MustCompile(`^(\d\d)(\d\d)(\d\d)?$`)
	rangeMark    = regexp.MustCompile(` ?(?:--?|~|至|到| to | bis | à | a ) ?`)
)

// Clock reads a time of day, from 00:00 to 24:00, as the time since midnight.
func Clock(text string) (time.Duration, bool) {
	text = Fold(text)
	if m := compactClock.FindStringSubmatch(text); m != nil {
		text = m[1] + ":" + m[2] + ":" + cmp.Or(m[3], "00")
	}
	m := clockPattern.FindStringSubmatch(text)
	if m == nil || m[1]+m[3]+m[5]+m[6] == "" || m[3] >= "60" || m[4] >= "60" {
		return 0, false
	}
	seconds := strings.Replace(cmp.Or(m[4], "0"), ",", ".", 1)
	reading, err := time.ParseDuration(m[2] + "h" + cmp.Or(m[3], "0") + "m" + seconds + "s")
	if err != nil || reading > day {
		return 0, false
	}
	return inHalfOfDay(reading, m[1]+strings.ReplaceAll(m[6], ".", ""))
}

func inHalfOfDay(reading time.Duration, half string) (time.Duration, bool) {
	const noon = day / 2
	switch hour := reading / time.Hour; half {
	case "", "uhr":
		return reading, true
	case "am", "凌晨":
		return reading % noon, hour <= 12
	case "上午", "早上":
		return reading, hour < 12
	case "中午":
		return reading, hour >= 11 && hour <= 13
	case "pm", "下午":
		return reading%noon + noon, hour > 0 && hour < 24
	case "晚上":
		return reading%noon + noon, hour > 4 && hour < 24 && hour != 12
	}
	return 0, false
}

// ClockRange reads two times of day. It refuses "7:00-9:00 pm", whose start
// could lie in either half of the day.
func ClockRange(text string) (start, end time.Duration, ok bool) {
	ends := rangeMark.Split(Fold(text), 3)
	if len(ends) != 2 {
		return 0, 0, false
	}
	start, startOK := Clock(ends[0])
	end, endOK := Clock(ends[1])
	inDoubt := isAfternoon(ends[1]) && !namesHalf(ends[0]) && start < day/2 && start+day/2 < end ||
		isAfternoon(ends[0]) && !namesHalf(ends[1]) && end < day/2
	return start, end, startOK && endOK && !inDoubt
}

func isAfternoon(clock string) bool { return strings.ContainsAny(clock, "p下晚") }

func namesHalf(clock string) bool { return strings.ContainsAny(clock, "m午上晨") }

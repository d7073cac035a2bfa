package spelling

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	durationPart  = regexp.MustCompile(`^(\d*[.,]?\d+) ?(\pL+)\.?,? ?`)
	isoDuration   = regexp.MustCompile(`^p((?:[\d.]+[wd])*)(?:t((?:[\d.]+[hms])+))?$`)
	clockDuration = regexp.MustCompile(`^(\d+):([0-5]\d):([0-5]\d)$`)
)

// Unit returns the length of a unit of time, or 0. A day is 24 hours.
func Unit(word string) time.Duration {
	for _, unit := range [...]struct {
		length time.Duration
		words  string
	}{
		{time.Millisecond, "ms"},
		{time.Second, "s sec secs second seconds sek sekunde sekunden seconde secondes segundo segundos 秒 秒钟 秒鐘"},
		{time.Minute, "m min mins minute minutes minuten minuto minutos 分 分钟 分鐘"},
		{time.Hour, "h hr hrs hour hours std stunde stunden heure heures hora horas 时 時 小时 小時 个小时"},
		{day, "d day days tag tage jour jours día días 天 日"},
		{7 * day, "w week weeks woche wochen semaine semaines semana semanas 周 週 星期"},
	} {
		if slices.Contains(strings.Fields(unit.words), word) {
			return unit.length
		}
	}
	return 0
}

// Duration reads 1h30m, 7d, "2 weeks", 10分钟, PT10M and 00:10:00. A bare
// number, 1:30 and 1M, which may be a month, are refused.
func Duration(text string) (total time.Duration, ok bool) {
	const longest = 100 * 365 * day
	if d, err := time.ParseDuration(text); err == nil {
		return d, true
	}
	rest := Fold(text)
	if m := isoDuration.FindStringSubmatch(rest); m != nil {
		rest = m[1] + m[2]
	} else if m := clockDuration.FindStringSubmatch(rest); m != nil {
		rest = m[1] + "h" + m[2] + "m" + m[3] + "s"
	} else if strings.HasSuffix(text, "M") && !strings.Contains(rest, "h") {
		return 0, false
	}
	for rest != "" {
		m := durationPart.FindStringSubmatch(rest)
		if m == nil {
			return 0, false
		}
		part, ok := times(m[1], Unit(m[2]), longest-total)
		if !ok {
			return 0, false
		}
		total, rest = total+part, rest[len(m[0]):]
		if rest == "" {
			return total, true
		}
	}
	return 0, false
}

func times(number string, unit, most time.Duration) (time.Duration, bool) {
	number, err := Number(number, false)
	if err != nil || unit == 0 {
		return 0, false
	}
	thousandths, err := time.ParseDuration(number + "us")
	if step := unit / 1000; err == nil && thousandths <= most/step {
		return thousandths * step, true
	}
	return 0, false
}

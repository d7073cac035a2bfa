package config

import (
	"fmt"
	"strings"
	"time"

	"github.com/redrain/redrain/config/internal/spelling"
)

// Rate is a bucket that holds Count and refills in Per. Zero is no limit.
type Rate struct {
	Count int64
	Per   time.Duration
}

// String returns the rate as a file has it, such as "2/s", and "" for none.
func (r Rate) String() string {
	switch r.Per {
	case 0:
		return ""
	case time.Second:
		return fmt.Sprintf("%d/s", r.Count)
	case time.Minute:
		return fmt.Sprintf("%d/m", r.Count)
	case time.Hour:
		return fmt.Sprintf("%d/h", r.Count)
	}
	return fmt.Sprintf("%d/%s", r.Count, r.Per)
}

func parseRate(text string) (Rate, error) {
	number, unit, _ := strings.Cut(strings.NewReplacer(" per ", "/", " pro ", "/", " par ", "/", " por ", "/", "每", "/").Replace(spelling.Fold(text)), "/")
	per := spelling.Unit(strings.TrimPrefix(strings.TrimSpace(unit), "1"))
	count, err := parseNumber(strings.TrimRight(number, " 次个個"), 0)
	if isAmbiguous(err) {
		return Rate{}, err
	}
	if per < time.Second || per > time.Hour || err != nil || count < 1 || count > maxRate {
		return Rate{}, fmt.Errorf("%s is not a rate; write a count from 1 to %d and /s, /m or /h, such as 2/s", quote(text), maxRate)
	}
	return Rate{Count: count, Per: per}, nil
}

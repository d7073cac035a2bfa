package desk

import (
	"regexp"
	"slices"
	"strings"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery"
)

// Ref names one thing by its id.
type Ref struct {
	ID string `path:"id" json:"-"`
}

var idPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func checkChoice(field, value string, choices ...string) error {
	if value != "" && !slices.Contains(choices, value) {
		return invalid(field, "must be one of %v", choices)
	}
	return nil
}

func requireRemark(field, remark string) error {
	if strings.TrimSpace(remark) == "" {
		return invalid(field, "must not be empty")
	}
	return checkRemark(field, remark)
}

func checkPlayerID(user string) error {
	if !lottery.ValidID(user) {
		return invalid("user", "must be a player's id, which is text of 1 to 128 bytes")
	}
	return nil
}

func readDatum(name string) (geo.Datum, error) {
	datum, err := geo.ParseDatum(name)
	if err != nil {
		return 0, invalid("datum", "must be wgs84, gcj02 or bd09")
	}
	return datum, nil
}

package store

import (
	"context"
	"slices"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/poi/internal/attribute"
)

type attributeRow struct {
	Version int64  `db:"version,key"`
	Name    string `db:"name,key"`
}

// AttributeNames returns, in order, each name that some point of a version has.
func (s *Store) AttributeNames(ctx context.Context, version int64) (names []string, err error) {
	err = s.db.SelectContext(ctx, &names, "SELECT name FROM poi_attributes WHERE version = ? ORDER BY name", version)
	return names, err
}

// NameSet collects the names of the attributes of a set's points.
type NameSet []string

// Add takes the names in packed attributes, and fails once they are too many for one set.
func (s *NameSet) Add(packed []byte) error {
	if len(packed) == 0 { // inlined, so that a set without attributes pays for no call
		return nil
	}
	return s.add(packed)
}

func (s *NameSet) add(packed []byte) error {
	for name := range attribute.Each(packed) {
		if !slices.ContainsFunc(*s, func(known string) bool { return known == string(name) }) {
			*s = append(*s, string(name))
		}
	}
	if len(*s) > attribute.MaxNames {
		return attribute.ErrTooMany
	}
	return nil
}

func (s NameSet) insert(ctx context.Context, tx *sqldb.Tx, version int64) error {
	rows := make([]attributeRow, len(s))
	for i, name := range s {
		rows[i] = attributeRow{version, name}
	}
	return sqldb.NewTable[attributeRow]("poi_attributes").Insert(ctx, tx, rows...)
}

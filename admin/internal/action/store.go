package action

import (
	"context"
	"errors"
	"strings"

	"github.com/redrain/redrain/internal/ident"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// FindStore returns the name of a store, which is a POI written as SET/POI. It
// refuses one that does not exist, as a fault of the field "store".
func FindStore(ctx context.Context, places *poi.Store, store string) (name string, err error) {
	set, id, _ := strings.Cut(store, "/")
	if !ident.Valid(set) || !lottery.ValidID(id) {
		return "", Invalid("store", "admin:bad_store", "must be a set's id, a slash and a point's id, such as cafes/102")
	}
	name, found, err := places.Name(ctx, set, id)
	switch {
	case errors.Is(err, poi.ErrNoSet):
		return "", Invalid("store", "admin:no_store_set", "names the set %s, which does not exist", set)
	case err == nil && !found:
		return "", Invalid("store", "admin:no_store", "names the point %q, which the set %s does not have", id, set)
	}
	return name, err
}

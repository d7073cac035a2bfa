package orders

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// This file leads from what is typed at a till to the code that is meant.

// visible drops what comes along unseen when a code is copied.
func visible(typed string) string {
	return without(strings.ToValidUTF8(typed, "?"), func(r rune) bool { return !unicode.IsGraphic(r) })
}

// isSelector tells the unseen marks that choose how an emoji is drawn. A partner's code may hold them.
func isSelector(r rune) bool { return unicode.Is(unicode.Variation_Selector, r) }

func without(typed string, unwanted func(rune) bool) string {
	return strings.TrimSpace(strings.Join(strings.FieldsFunc(typed, unwanted), ""))
}

// findHeld looks a code up exactly, then as a partner's in other capitals, then as a generated one typed loosely.
// Partners' codes count whether they have been won or not, so that a later win never changes what a text means.
func findHeld(ctx context.Context, tx *sqldb.Tx, typed string) (held tables.Coupon, found bool, err error) {
	if held, found, err = tables.First(tables.Coupons.Find(ctx, tx, tables.Coupon{Code: typed})); err != nil || found {
		return held, found, err
	}
	search := codeSearch{tx: tx}
	if err := search.walk(ctx, "", []rune(typed)); err != nil || search.seeks >= maxSeeks {
		return held, false, err
	}
	if len(search.found) > 1 {
		return held, false, rules.Refuse(rules.NotFound, "several codes differ from %.60q only by their capitals; type it exactly", typed)
	}
	meant := search.found
	if len(meant) == 0 && strings.ContainsFunc(typed, isSelector) {
		return findHeld(ctx, tx, without(typed, isSelector))
	}
	if len(meant) == 0 {
		meant = ids.CodeReadings(typed)
	}
	examples := make([]tables.Coupon, len(meant))
	for i, code := range meant {
		examples[i].Code = code
	}
	return tables.First(tables.Coupons.Find(ctx, tx, examples...))
}

const (
	// maxSeeks is several times what millions of codes in mixed case take.
	maxSeeks = 256
	// afterAllCodes sorts after any UTF-8.
	afterAllCodes = "\xff"
)

// codeSearch finds the imported codes that a text may stand for. It tries the text's
// spellings in the order of the index, which compares bytes, and drops each beginning that no code has.
// So it needs no second index, and no collation that both databases would have to agree on.
type codeSearch struct {
	tx *sqldb.Tx
	// next is the first code at or after the beginning that was last sought.
	next  string
	seeks int
	found []string
}

func (s *codeSearch) isAmbiguous() bool { return len(s.found) > 1 || s.seeks >= maxSeeks }

func (s *codeSearch) walk(ctx context.Context, beginning string, rest []rune) error {
	if s.isAmbiguous() {
		return nil
	}
	if s.next < beginning {
		next, found, err := tables.First(tables.Select[string](ctx, s.tx, "SELECT code FROM codes WHERE code >= ? ORDER BY code LIMIT 1", beginning))
		if err != nil {
			return err
		}
		if s.next, s.seeks = next, s.seeks+1; !found {
			s.next = afterAllCodes
		}
	}
	switch {
	case len(rest) == 0 && s.next == beginning:
		s.found = append(s.found, beginning)
	case len(rest) > 0 && strings.HasPrefix(s.next, beginning):
		for _, r := range spellingsOf(rest[0]) {
			if err := s.walk(ctx, beginning+string(r), rest[1:]); err != nil {
				return err
			}
		}
	}
	return nil
}

// spellingsOf returns, in order, a character in each case, and likewise the plain one that a phone or a scanner has turned into it.
func spellingsOf(typed rune) (spellings []rune) {
	plain := []rune(width.Fold.String(string(typed)))[0]
	if plain == 'ー' || plain == '−' || plain == 'ß' || unicode.Is(unicode.Pd, plain) {
		plain = '-'
	}
	for _, r := range [...]rune{typed, plain} {
		for ; !slices.Contains(spellings, r); r = unicode.SimpleFold(r) {
			spellings = append(spellings, r)
		}
	}
	slices.Sort(spellings)
	return spellings
}

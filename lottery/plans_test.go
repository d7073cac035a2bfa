package lottery_test

import (
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/testrig"
)

// SQLite uses a partial index only for a query that repeats its condition, and
// a view's key only if the view names all that precedes it.
func TestSQLiteSeeksThroughViewsAndPartialIndexes(t *testing.T) {
	r := newRig(t, testrig.SQLite(t), cards(1))
	for query, want := range map[string]string{
		"SELECT id FROM awards WHERE status = 'won' AND expires_at > 0 AND expires_at <= 5":                                                   "awards_by_status",
		"SELECT player FROM players WHERE blocked_at > 0 AND +player > '' ORDER BY +player":                                                   "players_by_block",
		"SELECT * FROM draws WHERE player = 'a' AND draw_key = 'b'":                                                                           "(player=? AND part=? AND scope=?)",
		"SELECT * FROM standings WHERE player = 'a' AND campaign = 'b' AND prize = 'c'":                                                       "period=? AND name=?)",
		"SELECT * FROM tries WHERE player = 'a' AND campaign = 'b' AND round = 1 AND task = 'c' AND poi = ''":                                 "name=? AND place=?)",
		"SELECT * FROM awards WHERE id < '~' AND campaign = 'b' AND id IN (SELECT id FROM draws WHERE player = 'a' AND won) ORDER BY id DESC": "(id=?)",
	} {
		var plan []struct {
			ID, Parent, Notused int
			Detail              string
		}
		r.must(r.db.SelectContext(t.Context(), &plan, "EXPLAIN QUERY PLAN "+query))
		if !strings.Contains(plan[0].Detail, want) {
			t.Errorf("%s: the plan is %v, want %s", query, plan, want)
		}
	}
}

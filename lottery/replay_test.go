package lottery_test

import (
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/testrig"
)

func TestEveryNodeFindsAKeysDraw(t *testing.T) {
	conform(t, `
prizes: [{id: card, name: Card, kind: item}]
tasks:
  - {id: rain, pois: stores, drops: [{prize: card, chance: 1, stock: 1}]}
  - {id: air, pois: stores, drops: [{prize: card, chance: 0.000000001, stock: 1}]}`, func(_ *testing.T, r *rig) {
		find := func(player, key, wantID string, wantWin bool) {
			r.Helper()
			got, found, err := r.node().FindDraw(r.Context(), player, key)
			if err != nil || found != (wantID != "") || got.ID != wantID || (got.Award != nil) != wantWin {
				r.Errorf("key %s of %s: got %+v, %t, %v; want the draw %q", key, player, got, found, err, wantID)
			}
		}
		for task, word := range map[string]string{"rain": "card", "air": "missed"} {
			request := r.requestIn(task, "ann")
			find("ann", request.Key, "", false)
			find("ann", request.Key, r.expect(request, word).ID, word == "card")
			find("Ann", request.Key, "", false)
		}
	})
}

func TestAWinWithoutItsAwardIsAFaultAndNoRefusal(t *testing.T) {
	r := newRig(t, testrig.SQLite(t), cards(1))
	request := r.request("ann")
	r.expect(request, "card")
	r.exec("DELETE FROM awards")
	if _, _, err := r.node().FindDraw(r.Context(), "ann", request.Key); err == nil || !strings.Contains(err.Error(), "redrain verify") {
		t.Errorf("got %v", err)
	}
}

func TestADamagedMissInRedisIsAFaultAndNoAbsence(t *testing.T) {
	r, server := onOwnRedis(t)
	request := r.inDrought("ann")
	r.expect(request, "missed")
	key := server.Keys(t.Context(), "*:ann:key:*").Val()[0]
	for cause, damage := range map[string][]any{"a value cannot be read": {"SET", key, "{"}, "WRONGTYPE": {"LPUSH", key, "a"}} {
		r.must(server.Del(t.Context(), key).Err())
		r.must(server.Do(t.Context(), damage...).Err())
		_, _, err := r.node().FindDraw(t.Context(), "ann", request.Key)
		r.refused(err, cause)
	}
}

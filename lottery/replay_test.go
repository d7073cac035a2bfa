package lottery_test

import "testing"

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

package lottery_test

import (
	"fmt"
	"testing"

	"github.com/redrain/redrain/lottery"
)

func TestANodeThatJoinsTakesOnlyItsShare(t *testing.T) {
	before, after := lottery.NewRoutes([]string{"a", "b", "c"}), lottery.NewRoutes([]string{"d", "c", "b", "a"})
	shares := map[string]int{}
	for i := range 40_000 {
		player := fmt.Sprint("player", i)
		was, is := before.Owner(player), after.Owner(player)
		if shares[is]++; was != is && is != "d" {
			t.Fatalf("%s moved from %s to %s", player, was, is)
		}
	}
	for _, node := range []string{"a", "b", "c", "d"} {
		if shares[node] < 9000 || shares[node] > 11_000 {
			t.Errorf("the shares are %v", shares)
		}
	}
}

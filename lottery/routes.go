package lottery

import (
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/redrain/redrain/lottery/internal/bulk"
)

// Routes give each player to one node, which saves conflicts and lets request
// limits be local. No promise depends on them: any node may serve any draw.
type Routes struct{ owners [bulk.Seats]string }

// NewRoutes lets every node bid for every seat with a hash of the two, and the
// highest bid wins. So a node that joins or leaves moves only its own share.
func NewRoutes(nodes []string) *Routes {
	r := &Routes{}
	for seat := range r.owners {
		var highest uint64
		for _, node := range nodes {
			if bid := xxhash.Sum64String(strconv.Itoa(seat) + " " + node); bid >= highest {
				r.owners[seat], highest = node, bid
			}
		}
	}
	return r
}

// Owner returns a player's node, or "" if there are none.
func (r *Routes) Owner(player string) string { return r.owners[bulk.Seat(player)] }

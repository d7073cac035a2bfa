package nodes

import (
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/redrain/redrain/lottery/internal/redisstore"
)

// Routes give each player to one node, which saves conflicts and lets request
// limits be local. No promise depends on them: any node may serve any draw.
type Routes struct{ owners [redisstore.Shards]string }

// NewRoutes uses rendezvous hashing: a shard goes to the node with which it
// hashes highest. So a node that joins or leaves moves only its own share.
func NewRoutes(nodes []string) *Routes {
	r := &Routes{}
	for shard := range r.owners {
		var highest uint64
		for _, node := range nodes {
			if hash := xxhash.Sum64String(strconv.Itoa(shard) + " " + node); hash >= highest {
				r.owners[shard], highest = node, hash
			}
		}
	}
	return r
}

// Owner returns a player's node, or "" if there are none.
func (r *Routes) Owner(player string) string { return r.owners[redisstore.Shard(player)] }

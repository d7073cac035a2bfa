package node

import (
	"context"
	"net/http"
	"time"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/internal/app/cluster"
	"github.com/redrain/redrain/internal/limit"
)

const (
	leaveTimeout = 2 * time.Second
	// maxFollowerRequests counts long polls and transfers together.
	maxFollowerRequests = 1024
)

// ClusterSettings join a node to others. The zero value is a node on its own.
type ClusterSettings struct {
	Secret cluster.Secret
	// Follow names the nodes whose generations this one takes, in place of building them.
	Follow []string
	// Advertise is where other nodes send this one its players' draws.
	Advertise string
	RedisURL  string
}

func (s ClusterSettings) sources() (follow cache.Follow) {
	for _, node := range s.Follow {
		follow.Sources = append(follow.Sources, node+cluster.Root)
	}
	follow.Client = s.Secret.Client()
	return follow
}

// clusterRoutes are those that other nodes use. Long polls and transfers end
// when the node stops, so that they do not hold up its shutdown.
func (n *Node) clusterRoutes(draws http.Handler) http.Handler {
	source := http.StripPrefix(cluster.Root, n.cache.Source())
	followers := limit.NewGate(maxFollowerRequests, 0, 0)
	routes := http.NewServeMux()
	routes.Handle("POST "+cluster.DrawsPath, draws)
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if !followers.TryEnter() {
			w.Header().Set("Retry-After", "1")
			http.Error(w, "this node is overloaded with followers; let some follow another", http.StatusServiceUnavailable)
			return
		}
		defer followers.Leave()
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(n.stopping, func() {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now()) // the follower resumes at another source
			cancel()
		})()
		source.ServeHTTP(w, r.WithContext(ctx))
	})
	return n.settings.Cluster.Secret.Guard(routes)
}

// join renews the node's membership, and gives the router the live nodes.
func (n *Node) join(ctx context.Context, stores *Stores) error {
	nodes, err := stores.Ledger.Join(ctx, n.name, n.settings.Cluster.Advertise)
	if err == nil {
		n.router.SetNodes(nodes)
	}
	return err
}

// leave ignores a failure, since the membership expires by itself.
func (n *Node) leave(stores *Stores) {
	ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
	defer cancel()
	_ = stores.Ledger.Leave(ctx, n.name)
}

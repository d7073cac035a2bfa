package node

import (
	"net/http"
	"strings"

	"github.com/redrain/redrain/internal/app/cluster"
)

// ServeHTTP serves the public address: the client API, /play and, unless that has an
// address of its own, /admin. They never share middleware, so that the
// client API's CORS cannot open the operators' routes to other sites.
func (n *Node) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case n.settings.AdminListener == nil && isUnder("/admin", r):
		n.serveAdmin(w, r)
	case isUnder("/play", r):
		n.play.ServeHTTP(w, r)
	case isUnder(cluster.Root, r):
		n.cluster.ServeHTTP(w, r)
	default:
		n.api.ServeHTTP(w, r)
	}
}

func (n *Node) serveAdmin(w http.ResponseWriter, r *http.Request) {
	if isUnder("/admin/api", r) {
		n.adminAPI.ServeHTTP(w, r)
	} else {
		n.console.ServeHTTP(w, r)
	}
}

func isUnder(root string, r *http.Request) bool {
	rest, ok := strings.CutPrefix(r.URL.Path, root)
	return ok && (rest == "" || rest[0] == '/')
}

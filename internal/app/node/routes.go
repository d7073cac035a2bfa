package node

import (
	"net/http"
	"strings"

	"github.com/redrain/redrain/internal/app/cluster"
	"github.com/redrain/redrain/internal/app/monitor"
)

// ServeHTTP serves the public address: the client API, /play and, unless that has an
// address of its own, /admin. They never share middleware, so that the
// client API's CORS cannot open the operators' routes to other sites.
func (n *Node) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	monitor.NameRequest(w, r)
	switch {
	case n.settings.AdminListener == nil && isUnder("/admin", r):
		n.admin.ServeHTTP(w, r)
	case n.settings.AdminListener == nil && isForMonitor(r):
		n.guardedMetrics.ServeHTTP(w, r)
	case isUnder("/play", r):
		n.play.ServeHTTP(w, r)
	case isUnder(cluster.Root, r):
		n.cluster.ServeHTTP(w, r)
	default:
		n.api.ServeHTTP(w, r)
	}
}

// serveAdminAddress asks no token for metrics: that address is the operator's to keep private.
func (n *Node) serveAdminAddress(w http.ResponseWriter, r *http.Request) {
	monitor.NameRequest(w, r)
	if isForMonitor(r) {
		n.metrics.ServeHTTP(w, r)
	} else {
		n.admin.ServeHTTP(w, r)
	}
}

func isForMonitor(r *http.Request) bool {
	return r.URL.Path == "/metrics" || isUnder("/debug/pprof", r)
}

func isUnder(root string, r *http.Request) bool {
	rest, ok := strings.CutPrefix(r.URL.Path, root)
	return ok && (rest == "" || rest[0] == '/')
}

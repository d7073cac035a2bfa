package node

import (
	"net/http"
	"strings"
)

// ServeHTTP serves the public address: the client API and, unless that has an
// address of its own, /admin. The two never share middleware, so that the
// client API's CORS cannot open the operators' routes to other sites.
func (n *Node) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if n.settings.AdminListener == nil && isAdminPath(r.URL.Path) {
		n.admin.ServeHTTP(w, r)
	} else {
		n.api.ServeHTTP(w, r)
	}
}

func isAdminPath(path string) bool { return path == "/admin" || strings.HasPrefix(path, "/admin/") }

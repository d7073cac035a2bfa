package node_test

import (
	"net"
	"net/http"
	"testing"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestAdminMovesToItsOwnAddress(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	apptest.Must(t, err)
	together, apart := apptest.Start(t, node.Settings{}), apptest.Start(t, node.Settings{AdminListener: listener})
	for base, want := range map[string]int{together.URL: 401, apart.URL: 404, "http://" + listener.Addr().String(): 401} {
		response, err := http.Get(base + "/admin/api/campaigns")
		apptest.Must(t, err)
		apptest.Must(t, response.Body.Close())
		if cors := response.Header.Get("Access-Control-Allow-Origin"); response.StatusCode != want || want == 401 && cors != "" {
			t.Errorf("%s answers %d and allows the origin %q, want %d", base, response.StatusCode, cors, want)
		}
	}
}

package apptest_test

import (
	"strings"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestOnePlaceIsRunThroughTheAPI(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{}).OpenTown("per: [district, round]", "per: [poi]\n    claim: scan", "prizes:", "test: true\nprizes:")
	const spring, a = api + "/campaigns/spring", `{"task":"rain","poi":"a"}`
	c := as(n, admin.Operator)
	c.Post(spring+"/places/pause", a).Want(200, `{"changed":true}`)
	c.Post(spring+"/places/pause", `{"task":"rain","poi":"z"}`).Refused(404, "not_found", `"z"`)
	c.Post(spring+"/places/pause", `{"task":"rain"}`).Refused(400, "invalid_request", "poi")
	c.Get(spring).Want(200, `{"test":true,"worst_case":{"test":true},"paused_places":[{"task":"rain","count":1,"pois":["a"]}]}`)
	c.Get(api+"/status").Want(200, `{"paused_places":[{"campaign":"spring","pois":["a"]}]}`)
	c.Get(api+"/dashboard/spring").Want(200, `{"places":[{"task":"rain","places":3,"sold_out":0}]}`)
	list := c.Get(spring+"/places?task=rain&q=tea").Want(200, `{"places":[{"poi":"a","paused":true,"pools":[{"prize":"card","left":3,"stock":3}]}]}`)
	c.Post(spring+"/places/resume", a).Want(200, `{"changed":true}`)

	code := c.Post(spring+"/places/renew-code", a).Want(200, `{"poi":"a","name":"Tea"}`).Text("code")
	if file := c.Get(spring + "/posters/file?task=rain"); !strings.Contains(file.Body, "a,Tea,"+code+",/play?") {
		t.Errorf("the posters lack the code %s: %s", code, file.Body)
	}
	if strings.Contains(list.Body, "code") {
		t.Errorf("a list gives codes out without an audit entry: %s", list.Body)
	}
	c.Get(spring+"/posters/file").Refused(400, "invalid_request", "task")
	c.Get(spring+"/posters/file?task=rain&format=pdf").Refused(400, "invalid_request", "format")
}

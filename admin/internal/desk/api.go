package desk

import (
	"context"
	"fmt"
	"slices"

	"github.com/redrain/redrain/admin/internal/rest"
)

const apiRoot = "/admin/api"

// caller is an actor at a desk.
type caller struct {
	desk  *Desk
	actor Actor
}

type route = rest.Route[caller]

// apiRoutes is the whole API. Each topic adds its table here.
func apiRoutes() []route {
	var description rest.Description
	routes := slices.Concat(campaignRoutes(), draftRoutes(), placeRoutes(), dashboardRoutes(), playerRoutes(),
		orderRoutes(), couponRoutes(), payoutRoutes(), webhookRoutes(), auditRoutes(), accessRoutes(), []route{
			newRoute("GET /me", introduce, "Say whom the token stands for",
				func(_ *Desk, _ context.Context, actor Actor, _ struct{}) (Actor, error) { return actor, nil }),
			newRoute("GET /openapi.json", introduce, "Describe this API",
				func(*Desk, context.Context, Actor, struct{}) (rest.Description, error) { return description, nil }),
		})
	description = rest.Describe("redrain admin API", apiRoot, routes)
	return routes
}

// newRoute leads to a method of the desk. Conflicts are the codes of its 409s.
// The permission is checked before the body is read; the method checks it
// again, for the callers that come by no route.
func newRoute[In, Out any](pattern string, need permission, summary string,
	method func(*Desk, context.Context, Actor, In) (Out, error), conflicts ...string,
) route {
	r := rest.NewRoute(pattern, func(ctx context.Context, c caller, in In) (Out, error) { return method(c.desk, ctx, c.actor, in) })
	r.Summary, r.Description, r.Conflicts = summary, fmt.Sprintf("Roles: %v.", need.roles()), conflicts
	r.Admit = func(c caller) error { return c.actor.require(need) }
	return r
}

// withoutInput fits a method that takes nothing to a route.
func withoutInput[Out any](method func(*Desk, context.Context, Actor) (Out, error)) func(*Desk, context.Context, Actor, struct{}) (Out, error) {
	return func(d *Desk, ctx context.Context, actor Actor, _ struct{}) (Out, error) { return method(d, ctx, actor) }
}

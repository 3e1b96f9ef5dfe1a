package gonode_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"testing/fstest"

	"github.com/gonode/gonode"
)

// A plugin host: the script imports a Go module, and Go calls the script.
func Example() {
	ctx := context.Background()
	plugins := fstest.MapFS{"cart.mjs": {Data: []byte(`
		import { priceOf } from "shop";
		export const total = async ({ item, count }) => count * await priceOf(item);
	`)}}
	shop := gonode.Exports{
		"priceOf": gonode.Async(func(ctx context.Context, item string) (int, error) { return len(item), nil }),
	}

	rt, err := gonode.New(gonode.Config{Source: plugins, Modules: map[string]gonode.HostModule{"shop": shop}})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	cart, err := rt.Import(ctx, "./cart.mjs")
	if err != nil {
		log.Fatal(err)
	}

	type Order struct {
		Item  string `json:"item"`
		Count int    `json:"count"`
	}
	var total int
	err = cart.Call(ctx, "total", &total, Order{"apple", 3})
	fmt.Println(total, err)
	// Output: 15 <nil>
}

// A JavaScript handler in a Go server, on four runtimes.
func ExamplePool_Handler() {
	ctx := context.Background()
	app := fstest.MapFS{"app.mjs": {Data: []byte(`export default (req, res) => res.end("You asked for " + req.url)`)}}

	pool, err := gonode.NewPool(ctx, gonode.Config{Source: app}, "./app.mjs", 4)
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Close()
	handler, err := pool.Handler(ctx, "default")
	if err != nil {
		log.Fatal(err)
	}

	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest("GET", "/news", nil))
	fmt.Println(response.Body)
	// Output: You asked for /news
}

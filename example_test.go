package gonode_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net/http/httptest"
	"os"
	"testing/fstest"
	"time"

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

// open imports some text as a module.
func open(config gonode.Config, text string) (*gonode.Runtime, *gonode.Module) {
	config.Source = fstest.MapFS{"app.mjs": {Data: []byte(text)}}
	rt, err := gonode.New(config)
	if err != nil {
		log.Fatal(err)
	}
	mod, err := rt.Import(context.Background(), "./app.mjs")
	if err != nil {
		log.Fatal(err)
	}
	return rt, mod
}

type Basket struct {
	Items []string `json:"items"`
}

func (b *Basket) AddItem(name string) { b.Items = append(b.Items, name) }

func ExampleRef() {
	rt, mod := open(gonode.Config{}, `export const fill = (basket) => basket.addItem("pear")`)
	defer rt.Close()

	var basket Basket
	err := mod.Call(context.Background(), "fill", nil, gonode.Ref(&basket))
	fmt.Println(basket.Items, err)
	// Output: [pear] <nil>
}

func ExampleObject() {
	ctx := context.Background()
	rt, mod := open(gonode.Config{}, `export const stock = {
		left: 2,
		take(count) { throw Object.assign(new Error("too few"), { short: count - this.left }) },
	}`)
	defer rt.Close()

	var stock *gonode.Object
	if err := mod.Get(ctx, "stock", &stock); err != nil {
		log.Fatal(err)
	}
	if thrown, ok := errors.AsType[*gonode.Error](stock.Call(ctx, "take", nil, 5)); ok {
		var short int
		err := thrown.Get(ctx, "short", &short)
		fmt.Println(thrown, short, err)
	}
	// Output: Error: too few 3 <nil>
}

func ExampleLimits() {
	rt, mod := open(gonode.Config{Limits: gonode.Limits{Memory: 8 << 20}}, `export const grow = () => Buffer.alloc(1e9)`)
	defer rt.Close()

	fmt.Println(mod.Call(context.Background(), "grow", nil))
	// Output: gonode: JavaScript heap out of memory
}

func ExampleConfig_logger() {
	withoutTime := func(_ []string, attribute slog.Attr) slog.Attr {
		if attribute.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return attribute
	}
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))
	rt, _ := open(gonode.Config{Logger: logger.With("tenant", "acme")}, `console.debug("hidden"); console.warn("%d left", 3)`)
	defer rt.Close()
	// Output: level=WARN msg="3 left" tenant=acme
}

func ExampleRuntime_Advance() {
	ctx := context.Background()
	rt, mod := open(gonode.Config{Loop: gonode.LoopConfig{VirtualTime: true}}, `export let minutes = 0; setInterval(() => minutes++, 60_000)`)
	defer rt.Close()

	var minutes int
	err := errors.Join(rt.Advance(ctx, time.Hour), mod.Get(ctx, "minutes", &minutes))
	fmt.Println(minutes, err)
	// Output: 60 <nil>
}

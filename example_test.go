package gonode_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"log/slog"
	"net/http/httptest"
	"os"
	"strings"
	"testing/fstest"
	"time"

	"github.com/dop251/goja"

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

// A script serves files that are built into the Go program.
func ExampleConfig_mounts() {
	assets := fstest.MapFS{"index.html": {Data: []byte("<h1>Welcome</h1>")}} // or an embed.FS
	rt, mod := open(gonode.Config{Mounts: map[string]fs.FS{"/public": assets}}, `
		import { createReadStream } from "node:fs";
		export default (req, res) => createReadStream("/public/index.html").pipe(res);
	`)
	defer rt.Close()
	handler, err := mod.Handler(context.Background(), "default")
	if err != nil {
		log.Fatal(err)
	}

	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest("GET", "/", nil))
	fmt.Println(response.Body)
	// Output: <h1>Welcome</h1>
}

func ExampleConfig_hooks() {
	exited := make(chan error, 1)
	rt, mod := open(gonode.Config{
		OnUncaught: func(_ context.Context, err *gonode.Error) { fmt.Println("uncaught:", err) },
		OnExit:     func(err error) { exited <- err },
	}, `export function run() {
		setImmediate(() => { throw new Error("late") });
		setImmediate(() => process.exit(3));
	}`)
	defer rt.Close()

	_ = mod.Call(context.Background(), "run", nil)
	if exit, ok := errors.AsType[*gonode.ExitError](<-exited); ok {
		fmt.Println("exit code:", exit.Code)
	}
	// Output:
	// uncaught: Error: late
	// exit code: 3
}

// Tenants share compiled code, and each has its own environment and time zone.
func ExampleCache() {
	cache := new(gonode.Cache)
	for _, zone := range []string{"Asia/Tokyo", "America/Lima"} {
		rt, mod := open(gonode.Config{Cache: cache, Env: []string{"TZ=" + zone}}, `export const hourOf = (date) => date.getHours()`)
		var hour int
		err := mod.Call(context.Background(), "hourOf", &hour, time.Unix(0, 0))
		fmt.Println(zone, hour, errors.Join(err, rt.Close()))
	}
	// Output:
	// Asia/Tokyo 9 <nil>
	// America/Lima 19 <nil>
}

func ExamplePermissions() {
	rt, mod := open(gonode.Config{Permissions: gonode.Permissions{Read: []string{os.DevNull}}}, `
		import { readFileSync, writeFileSync } from "node:fs";
		export const read = (path) => readFileSync(path), write = (path) => writeFileSync(path, "");
	`)
	defer rt.Close()

	fmt.Println(mod.Call(context.Background(), "read", nil, os.DevNull))
	if refusal, ok := errors.AsType[*gonode.Error](mod.Call(context.Background(), "write", nil, os.DevNull)); ok {
		fmt.Println(refusal.Code)
	}
	// Output:
	// <nil>
	// ERR_ACCESS_DENIED
}

// The context of a call reaches a host function, even after a timer.
func ExampleAsync() {
	type userKey struct{}
	session := gonode.Exports{"user": gonode.Async(func(ctx context.Context) any { return ctx.Value(userKey{}) })}
	rt, mod := open(gonode.Config{Modules: map[string]gonode.HostModule{"session": session}}, `
		import { setTimeout } from "node:timers/promises";
		import { user } from "session";
		export const greet = async () => await setTimeout(1, "Hello, ") + await user();
	`)
	defer rt.Close()

	var greeting string
	err := mod.Call(context.WithValue(context.Background(), userKey{}, "admin"), "greet", &greeting)
	fmt.Println(greeting, err)
	// Output: Hello, admin <nil>
}

func ExamplePerRuntime() {
	counter := gonode.PerRuntime(func(*gonode.Runtime) gonode.Exports {
		count := 0
		return gonode.Exports{"next": func() int {
			count++
			return count
		}}
	})
	config := gonode.Config{Modules: map[string]gonode.HostModule{"counter": counter}, Stdout: os.Stdout}
	for range 2 {
		rt, _ := open(config, `import { next } from "counter"; console.log(next(), next())`)
		_ = rt.Close()
	}
	// Output:
	// 1 2
	// 1 2
}

func ExampleLoader() {
	legacy := gonode.Loader(func(vm *goja.Runtime, module *goja.Object) { _ = module.Set("exports", vm.ToValue(strings.ToUpper)) })
	config := gonode.Config{Modules: map[string]gonode.HostModule{"shout": legacy}, Stdout: os.Stdout}
	rt, _ := open(config, `import shout from "shout"; console.log(shout("hello"))`)
	defer rt.Close()
	// Output: HELLO
}

func ExampleFunction() {
	ctx := context.Background()
	rt, mod := open(gonode.Config{}, `export const adding = (n) => (m) => n + m`)
	defer rt.Close()

	var addTwo *gonode.Function
	if err := mod.Call(ctx, "adding", &addTwo, 2); err != nil {
		log.Fatal(err)
	}
	var sum int
	err := addTwo.Call(ctx, &sum, 3)
	fmt.Println(sum, err)
	// Output: 5 <nil>
}

// A deadline stops the function, and the runtime lives on.
func ExampleModule_Call() {
	rt, mod := open(gonode.Config{}, `export const spin = () => { for (;;); }`)
	defer rt.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	fmt.Println(mod.Call(ctx, "spin", nil))
	fmt.Println(rt.Eval(context.Background(), "1 + 1", nil))
	// Output:
	// context deadline exceeded
	// <nil>
}

func ExampleRuntime_RunSource() {
	rt, err := gonode.New(gonode.Config{Stdout: os.Stdout})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	fmt.Println(rt.RunSource(context.Background(), "main.js", `setTimeout(() => console.log("done"))`))
	// Output:
	// done
	// <nil>
}

func ExampleRuntime_Declarations() {
	shop := gonode.Exports{"priceOf": gonode.Async(func(item string) (int, error) { return len(item), nil })}
	rt, _ := open(gonode.Config{Modules: map[string]gonode.HostModule{"shop": shop}}, "")
	defer rt.Close()

	fmt.Println(rt.Declarations())
	// Output:
	// declare module "shop" {
	//   const _priceOf: (arg1: string) => Promise<number>;
	//   export { _priceOf as priceOf };
	// }
}

func ExampleRuntime_Shutdown() {
	rt, _ := open(gonode.Config{Stdout: os.Stdout}, `
		setInterval(() => {}, 1000);
		process.on("exit", () => console.log("saving"));
	`)

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	fmt.Println(rt.Shutdown(ctx))
	// Output:
	// saving
	// <nil>
}

func ExamplePool_Reload() {
	ctx := context.Background()
	file := &fstest.MapFile{Data: []byte("export const version = () => 1")}
	pool, err := gonode.NewPool(ctx, gonode.Config{Source: fstest.MapFS{"app.mjs": file}}, "./app.mjs", 2)
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Shutdown(ctx) //nolint:errcheck

	for _, text := range []string{"throw new Error('broken')", "export const version = () => 2"} {
		file.Data = []byte(text)
		var version int
		err := errors.Join(pool.Reload(ctx), pool.Call(ctx, "version", &version))
		fmt.Println(version, err)
	}
	// Output:
	// 1 Error: broken
	// 2 <nil>
}

// Node does not say whether a timer or an immediate that the main script sets comes first.
func ExampleExplore() {
	race := fstest.MapFS{"race.js": {Data: []byte(`setTimeout(console.log, 0, "timer"); setImmediate(console.log, "immediate")`)}}
	found, err := gonode.Explore(context.Background(), gonode.Config{Source: race}, "race.js", 0)
	fmt.Println(len(found.Outcomes), err)
	// Output: 2 <nil>
}

// A server would go on until the context is cancelled.
func ExampleSupervise() {
	app := fstest.MapFS{"main.js": {Data: []byte(`console.log("started")`)}}
	fmt.Println(gonode.Supervise(context.Background(), gonode.Config{Source: app, Stdout: os.Stdout}, "main.js", gonode.Supervision{Loops: 2}))
	// Output:
	// started
	// started
	// <nil>
}

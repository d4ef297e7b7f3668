package explore

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wordloom/wordloom/internal/testenv"
)

type browser struct {
	*testing.T
	ctx context.Context
}

// newBrowser starts a Chromium that can reach nothing but this machine.
func newBrowser(t *testing.T) browser {
	testenv.Need(t, "chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.WindowSize(1280, 800),
		chromedp.Flag("no-sandbox", os.Getuid() == 0), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, cancel := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := browser{t, ctx}
	b.do()
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	testenv.Check(b, chromedp.Do(b.ctx, steps...))
}

// value evaluates JavaScript, in which $ finds an element and text its text.
func (b browser) value(expression string) (string, error) {
	const helpers = `const $ = s => document.querySelector(s), text = s => $(s)?.textContent ?? "";`
	return chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf("{%s String(%s)}", helpers, expression)))
}

func (b browser) expect(expression, want string) {
	b.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if got, err := b.value(expression); got == want {
			return
		} else if time.Since(start) > 30*time.Second {
			b.Fatalf("%s is %q, want %q (%v)", expression, got, want, err)
		}
	}
}

func (b browser) search(keys string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.CSS("#map")), chromedp.KeyEvent("/"))
	b.expect(`(document.activeElement.select(), document.activeElement.name)`, "word")
	b.do(chromedp.KeyEvent(keys))
}

func TestPage(t *testing.T) {
	address, b := serve(t), newBrowser(t)
	b.do(chromedp.Navigate(address))
	b.expect(`text("#status")`, "The first 1,500 of 2,009 words")
	b.expect(`$("#map").dataset.labels > 20`, "true")

	// Words that are markup, or not UTF-8, are found, chosen and shown as text.
	for prefix, want := range map[string]string{"<scr": "<script>alert(1)</script>", "caf": `caf\xe9`} {
		b.search(prefix)
		b.expect(`text("#search li")`, want)
		b.do(chromedp.KeyEvent(kb.ArrowDown + kb.Enter))
		b.expect(`text("h2") + $("#result ol").children.length + document.scripts.length`, want+"201")
		b.do(chromedp.Reload())
		b.expect(`text("h2")`, want)
	}

	// An input method passes through 삭 on its way to 사과.
	b.search("")
	testenv.Must(chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "삭", SelectionStart: 1, SelectionEnd: 1}))(t)
	b.expect(`text("#search ul") + $("#search input").value`, "사과삭제삭")
	testenv.Must(chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "사과"}))(t)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.expect(`text("h2")`, "사과")

	b.search("qeen" + kb.Enter)
	b.expect(`text(".chip")`, "queen")

	for hash, check := range map[string][2]string{
		"tab=analogy&a=man&b=king&c=woman":   {`text("h2") + $("[name=b]").value`, "queenking"},
		"tab=senses&word=w7&sentence=w1,w2":  {`$(".chosen").querySelectorAll(".chip").length`, "10"},
		"tab=odd&odd=man,king,woman":         {`text("h2")`, "woman"},
		"tab=axis&from=man&to=woman&on=king": {`text("#result ol")`, "man-1.00king-0.71woman1.00"},
		"tab=compare&word=king":              {`$(".columns").children.length + text(".columns > :last-child h3")`, "2b c.bin"},
		"tab=model&theme=dark":               {`$("polyline").points.length + getComputedStyle(document.body).backgroundColor`, "4rgb(14, 17, 23)"},
	} {
		b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address+"/#"+hash))
		b.expect(check[0], check[1])
	}

	// The address holds the view, and the keyboard moves it.
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address+"/#view=20000,30000,4.00"))
	b.expect(`$("#map").dataset.labels >= 0`, "true")
	b.do(chromedp.Focus(chromedp.CSS("#map")), chromedp.KeyEvent("+"))
	b.expect(`location.hash`, "#view=20000,30000,8.00")

	b.do(chromedp.EmulateViewport(360, 700))
	b.expect(`document.documentElement.scrollWidth + " " + $("#map").clientWidth`, "360 360")
}

#let report = json(bytes(sys.inputs.report))
#let style = report.style
#let size = style.size * float(sys.inputs.scale) * 1pt
#let colour(name) = rgb(style.colours.at(name))
#let sans = style.fonts.heading + report.scripts
#let dense = report.language in ("ja", "zh", "ko")
// In Japanese and Chinese, quotation marks and dashes come from the language's own font.
#let body = if dense { style.fonts.heading.map(name => (name: name, covers: "latin-in-cjk")) } else { style.fonts.body }

#set document(title: report.title)
#set text(font: body + report.scripts, size: size * if dense { 0.92 } else { 1 }, fill: colour("text"), lang: report.language, hyphenate: false)
#set par(leading: if dense { 0.85em } else { 0.62em }, spacing: if dense { 1.5em } else { 1.15em })
#set smartquote(enabled: false)
#set page(paper: style.paper, margin: (x: 23mm, top: 22mm, bottom: 24mm), footer: context {
  set text(font: sans, size: 7.5pt, fill: colour("muted"))
  let name = if style.footer != "" { style.footer } else { report.title }
  let letters = name.clusters()
  grid(columns: (1fr, auto), gutter: 2em, if letters.len() > 90 { letters.slice(0, 90).join() + "…" } else { name },
    counter(page).display("1 / 1", both: true))
})
#show raw: set text(font: style.fonts.code + report.scripts)
#show heading: set text(font: sans, size: size * 0.98)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): it => block(above: 2em, below: 1em, width: 100%, sticky: true, inset: (bottom: 5pt),
  stroke: (bottom: 0.5pt + colour("rule")), text(size: size * 1.3, fill: colour("accent"), it.body))

// A long address or name may break anywhere, rather than run off the page.
#show regex("[!-~]{32,}"): it => it.text.clusters().map(box).join()

#let span(s) = {
  let out = if s.code { raw(s.text) } else { s.text }
  if s.bold { out = strong(out) }
  if s.italic { out = emph(out) }
  if s.small { out = text(size: 0.86em, out) }
  if s.colour != "" { out = text(fill: colour(s.colour), out) }
  if s.link != "" { link(s.link, text(fill: colour("accent"), out)) } else { out }
}

#let cite(c) = {
  let mark = text(font: sans, size: 0.76em, weight: "bold", fill: colour("accent"), "[" + c.text + "]")
  if str(c.source) in report.references { link(label("source-" + str(c.source)), mark) } else { mark }
}

#let tag(t) = text(font: sans, size: 0.58em, tracking: 0.04em, fill: colour(t.colour),
  weight: if t.colour == "muted" { "regular" } else { "bold" }, upper(t.text))

// `space` keeps a marker with its sentence, which a narrow column cannot afford.
#let said(stretches, space: sym.space.nobreak) = stretches.map(s => {
  let words = s.spans.map(span).join()
  if s.doubted { highlight(fill: colour(s.tags.first().colour).lighten(88%), words) } else { words }
  if s.cites.len() > 0 { space + s.cites.map(cite).join() }
  for t in s.tags { if t.sign != "" { text(size: 0.75em, fill: colour(t.colour).lighten(35%), sym.wj + t.sign) } else { space + tag(t) } }
}).join(" ")

#let bullet(mark) = if mark in ("☐", "☑") {
  box(width: 0.65em, height: 0.65em, stroke: 0.6pt + colour("accent"), fill: if mark == "☑" { colour("accent") })
} else { text(fill: colour("accent"), mark) }

#let flow(lines, gap: 0.8em) = for line in lines {
  let content = if line.code != none {
    block(width: 100%, fill: colour("tint"), inset: 8pt, radius: 2pt, raw(line.code, block: true))
  } else { said(line.cells.flatten()) }
  if line.depth == 0 { block(width: 100%, sticky: line.leads, content) } else {
    block(spacing: gap, grid(columns: (line.depth * 1.4em, 1fr), column-gutter: 0.5em,
      align(end, bullet(line.bullet)), content))
  }
}

#let grid-of(part) = {
  set text(font: sans, size: size * if part.widths.len() > 5 { 0.72 } else { 0.82 })
  let length(cell) = cell.map(s => s.spans).flatten().map(s => s.text.len()).sum(default: 0)
  set table.cell(breakable: part.lines.any(line => line.cells.any(cell => length(cell) * part.widths.len() > 2000)))
  let cells(line) = line.cells.enumerate().map(((n, cell)) => {
    if n == 0 and line.anchor != 0 [#metadata(none)#label("source-" + str(line.anchor))]
    if n == 0 and part.kind == "table" { strong(said(cell, space: " ")) } else { said(cell, space: " ") }
  })
  block(below: 1.6em, breakable: not part.lines.first().leads, table(columns: part.widths.map(width => width * 1fr), inset: (x: 5pt, y: 6pt),
    stroke: (_, y) => (bottom: if y == 0 { 1pt + colour("accent") } else { 0.5pt + colour("rule") }, top: if y == 1 { 1pt + colour("accent") }),
    fill: (_, y) => if y == 0 { colour("tint") },
    table.header(..part.lines.first().cells.map(cell => text(weight: "bold", fill: colour("accent"), said(cell)))),
    ..part.lines.slice(1).map(cells).flatten()))
}

#let bars(chart) = block(breakable: false, width: 100%, inset: 10pt, radius: 3pt, stroke: 0.5pt + colour("rule"), {
  set text(font: sans, size: size * 0.8)
  if chart.title != "" { block(strong(chart.title)) }
  grid(columns: (auto, 1fr, auto), gutter: 7pt, align: horizon, ..chart.points.map(point => (
    point.label,
    align(left, pad(left: point.start * 100%, rect(width: 100% * (point.end - point.start) / calc.max(1 - point.start, 0.001), height: 9pt, fill: colour("accent")))),
    point.text + " " + point.cites.map(cite).join(),
  )).flatten())
})

#block(below: 1.8em, {
  set text(font: sans)
  block(below: 16pt, rect(width: 46pt, height: 4pt, fill: colour("accent")))
  block(below: 14pt, par(leading: size * if dense { 1.3 } else { 0.95 }, text(size: size * if dense { 1.9 } else { 2.15 }, weight: "bold", report.title)))
  block(below: 9pt, text(size: size * 0.78, fill: colour("muted"), report.byline))
  let tone = colour(report.standing.colour)
  box(fill: tone.lighten(91%), inset: (x: 7pt, y: 5pt), radius: 8pt, text(size: size * 0.76, weight: "bold", fill: tone, report.standing.text))
})

#for (part, charts) in report.parts.zip(report.charts) {
  if part.kind == "heading" {
    heading(level: calc.max(1, part.level - 1), said(part.lines.first().cells.flatten()))
  } else if part.kind in ("table", "sources") {
    if part.widths.len() > 8 { page(flipped: true, grid-of(part)) } else { grid-of(part) }
  } else if part.kind == "quote" {
    block(stroke: (left: 2pt + colour("rule")), inset: (left: 10pt, y: 2pt), flow(part.lines))
  } else if part.kind == "alert" {
    block(fill: colour("bad").lighten(92%), inset: 9pt, radius: 3pt, text(font: sans, size: size * 0.8, fill: colour("bad"), flow(part.lines)))
  } else if part.kind == "note" {
    block(sticky: part.lines.last().leads, text(font: sans, size: size * 0.76, fill: colour("muted"), flow(part.lines)))
  } else if part.kind == "rule" {
    line(length: 100%, stroke: 0.5pt + colour("rule"))
  } else {
    block(sticky: part.lines.last().leads, flow(part.lines, gap: if dense { 1.15em } else { 0.95em }))
  }
  for chart in charts.filter(chart => chart.kind == "bars") { bars(chart) }
}

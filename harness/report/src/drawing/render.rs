//! From shapes to SVG and PNG, through plotters' two back ends.

use std::io::{self, Write};
use std::path::Path;

use parlour_files::{has_extension, write_atomically, write_text};
use parlour_rules::Result;
use plotters::backend::{BitMapBackend, DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontTransform, IntoFont, RGBColor};

use super::figure::Figure;
use super::font::{FAMILY, GlyphCache, HALF_X_HEIGHT};
use super::marks::Panel;
use super::palette::{Colour, PAPER};
use super::shapes::{Align, Point, Shape, TextStyle};

/// Pixels to a point. Plotters' coordinates are whole numbers, so the SVG is drawn this large too.
const SCALE: f64 = 2.0;
/// Plotters divides the size of a font by this.
const FONT_SIZE_FACTOR: f64 = 1.24;
const IN_MEMORY: &str = "drawing into memory cannot fail";

fn pixel((x, y): Point) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

fn rgb(Colour(red, green, blue): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

impl Figure {
    /// Writes `stem` with `.svg` added, and with `.png`.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn save(&self, stem: &Path) -> Result<()> {
        self.save_as(&stem.with_added_extension("svg"))?;
        self.save_as(&stem.with_added_extension("png"))
    }

    /// Writes a PNG if the extension of `path` says so, and else an SVG.
    pub fn save_as(&self, path: &Path) -> Result<()> {
        match has_extension(path, "png") {
            true => {
                write_atomically(path, |out| self.keyed().as_ref().unwrap_or(self).write_png(out))
            }
            false => write_text(path, self.to_svg()),
        }
    }

    /// An SVG document, which may also stand inside an HTML page.
    pub fn to_svg(&self) -> String {
        let (width, height) = self.pixels();
        let mut svg = String::new();
        let mut backend = SVGBackend::with_string(&mut svg, (width, height));
        let page = pixel(self.size());
        backend.draw_rect((0, 0), page, &rgb(PAPER), true).expect(IN_MEMORY);
        self.shapes.iter().for_each(|shape| draw(&mut backend, shape));
        drop(backend);
        let end = svg.split_off(svg.rfind("</svg>").expect(IN_MEMORY));
        for panel in &self.panels {
            panel.write_svg(&mut svg, SCALE).expect(IN_MEMORY);
        }
        svg.push_str(&end);
        // Shown at its size in points; the view box stays in pixels.
        let attributes = |scale: f64| {
            let [width, height] = [width, height].map(|side| f64::from(side) / scale);
            format!("width=\"{width}\" height=\"{height}\"")
        };
        svg.replacen(&attributes(1.0), &attributes(SCALE), 1)
    }

    fn write_png(&self, out: impl Write) -> Result<()> {
        let (width, height) = self.pixels();
        let mut image = vec![u8::MAX; 3 * width as usize * height as usize];
        let mut backend = BitMapBackend::with_buffer(&mut image, (width, height));
        let mut glyphs = GlyphCache::default();
        // Charts keep to whole pixels, so that their level lines are crisp.
        let whole = |at| (f64::from(pixel(at).0), f64::from(pixel(at).1));
        for shape in &self.shapes {
            paint(&mut backend, &mut glyphs, shape, whole);
        }
        for shape in self.panels.iter().flat_map(Panel::flattened) {
            paint(&mut backend, &mut glyphs, &shape, |(x, y)| (x * SCALE, y * SCALE));
        }
        drop(backend);

        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        // Most rows of a plot repeat the one above.
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header().map_err(io::Error::from)?;
        writer.write_image_data(&image).map_err(io::Error::from)?;
        Ok(writer.finish().map_err(io::Error::from)?)
    }

    fn pixels(&self) -> (u32, u32) {
        let (width, height) = pixel(self.size());
        (width as u32, height as u32)
    }
}

fn draw(backend: &mut impl DrawingBackend, shape: &Shape) {
    let pixels = |points: &[Point]| points.iter().copied().map(pixel).collect::<Vec<_>>();
    let whole = |length: f64| (length * SCALE).round() as u32;
    let drawn = match shape {
        Shape::Rectangle([from, to], colour) => {
            backend.draw_rect(pixel(*from), pixel(*to), &rgb(*colour), true)
        }
        Shape::Polygon(corners, colour) => backend.fill_polygon(pixels(corners), &rgb(*colour)),
        Shape::Disc(centre, radius, colour) => {
            backend.draw_circle(pixel(*centre), whole(*radius), &rgb(*colour), true)
        }
        Shape::Line(points, thickness, colour) => {
            backend.draw_path(pixels(points), &rgb(*colour).stroke_width(whole(*thickness)))
        }
        Shape::Text(at, text, style) => {
            let along = match style.align {
                Align::Start => HPos::Left,
                Align::Middle => HPos::Center,
                Align::End => HPos::Right,
            };
            let turn = if style.upright { FontTransform::Rotate270 } else { FontTransform::None };
            let font = (FAMILY, style.size * SCALE * FONT_SIZE_FACTOR).into_font().transform(turn);
            let style = font.color(&rgb(style.colour)).pos(Pos::new(along, VPos::Center));
            backend.draw_text(text, &style, pixel(*at))
        }
    };
    drawn.expect(IN_MEMORY);
}

fn paint(
    bitmap: &mut BitMapBackend,
    glyphs: &mut GlyphCache,
    shape: &Shape,
    in_pixels: fn(Point) -> Point,
) {
    match shape {
        Shape::Text(at, text, style) => set(bitmap, glyphs, *at, text, style),
        Shape::Line(points, thickness, colour) => {
            let segments = points.windows(2).map(|ends| [ends[0], ends[1]].map(in_pixels));
            segments.for_each(|ends| stroke(bitmap, ends, thickness / 2.0, *colour));
        }
        Shape::Disc(centre, radius, colour) => {
            stroke(bitmap, [in_pixels(*centre); 2], *radius, *colour);
        }
        _ => draw(bitmap, shape),
    }
}

fn blend(bitmap: &mut BitMapBackend, at: (i32, i32), colour: Colour, cover: f64) {
    bitmap.draw_pixel(at, rgb(colour).mix(cover).to_backend_color()).expect(IN_MEMORY);
}

fn set(
    bitmap: &mut BitMapBackend,
    glyphs: &mut GlyphCache,
    at: Point,
    text: &str,
    style: &TextStyle,
) {
    let before = match style.align {
        Align::Start => 0.0,
        Align::Middle => style.width(text) / 2.0,
        Align::End => style.width(text),
    };
    let ((x, y), (start, baseline)) = (pixel(at), pixel((-before, HALF_X_HEIGHT * style.size)));
    glyphs.set(text, style.size * SCALE, |along, down, cover| {
        let (along, down) = (start + along, baseline + down);
        let at = if style.upright { (x + down, y - along) } else { (x + along, y + down) };
        blend(bitmap, at, style.colour, cover);
    });
}

/// Paints all within `radius` points of a segment between two pixels, with smooth edges: plotters'
/// thick lines have steps.
fn stroke(bitmap: &mut BitMapBackend, ends: [Point; 2], radius: f64, colour: Colour) {
    let [(x0, y0), (x1, y1)] = ends;
    let (dx, dy, reach) = (x1 - x0, y1 - y0, radius * SCALE + 0.5);
    let span = |a: f64, b: f64| (a.min(b) - reach) as i32..=(a.max(b) + reach) as i32;
    for row in span(y0, y1) {
        let y = f64::from(row) + 0.5 - y0;
        // Only the stretch of the segment that comes near this row matters.
        let [left, right] = [y - reach, y + reach].map(|y| x0 + dx * (y / dy).clamp(0.0, 1.0));
        for column in if dy == 0.0 { span(x0, x1) } else { span(left, right) } {
            let x = f64::from(column) + 0.5 - x0;
            let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
            let cover = reach - ((x - along * dx).powi(2) + (y - along * dy).powi(2)).sqrt();
            if cover > 0.0 {
                blend(bitmap, (column, row), colour, cover.min(1.0));
            }
        }
    }
}

//! A server for one person's browser: on loopback, for GET alone, and with every request bounded.

use std::io::{ErrorKind as IoKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parlour_rules::{Error, ErrorKind, Result, Stop};

/// Of a request's line and headers. It has no body.
const MOST_BYTES: usize = 32 << 10;
const MOST_HEADERS: usize = 64;
const MOST_CONNECTIONS: usize = 64;
/// To send a request, and again to take its answer.
const MOST_TIME: Duration = Duration::from_secs(10);
/// How often a thread that waits looks for a stop.
const POLL: Duration = Duration::from_millis(10);
/// Drawing and searching recurse.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Request<'a> {
    pub(super) path: &'a str,
    query: &'a str,
}

impl Request<'_> {
    /// A field of the query, or else nothing.
    pub(super) fn field(&self, name: &str) -> String {
        let mut fields = form_urlencoded::parse(self.query.as_bytes());
        fields.find(|(own, _)| own == name).map(|(_, value)| value.into()).unwrap_or_default()
    }
}

pub(super) enum Response {
    Page(Vec<u8>),
    Json(String),
    /// A status, and the reason in words.
    Refusal(&'static str, String),
}

impl Response {
    pub(super) fn not_found() -> Self {
        Self::Refusal("404 Not Found", "There is no such page.".into())
    }
}

type Answer<'a> = dyn Fn(&Request<'_>) -> Result<Response> + Sync + 'a;

pub(super) struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    pub(super) fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener =
            listener.map_err(|error| Error::from(error).at(format_args!("port {port}")))?;
        listener.set_nonblocking(true)?;
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    pub(super) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Ends only with `stop`.
    pub(super) fn run(&self, stop: &Stop, answer: &Answer<'_>) -> Result<()> {
        let open = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            loop {
                stop.check()?;
                let has_room = open.load(Ordering::Relaxed) < MOST_CONNECTIONS;
                let Some(Ok((stream, _))) = has_room.then(|| self.listener.accept()) else {
                    std::thread::sleep(POLL);
                    continue;
                };
                open.fetch_add(1, Ordering::Relaxed);
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    // A browser that has gone away needs no answer.
                    let _ = self.converse(stream, stop, answer);
                    open.fetch_sub(1, Ordering::Relaxed);
                })?;
            }
        })
    }

    fn converse(&self, mut stream: TcpStream, stop: &Stop, answer: &Answer<'_>) -> Result<()> {
        stream.set_nonblocking(false)?;
        stream.set_read_timeout(Some(10 * POLL))?;
        stream.set_write_timeout(Some(10 * POLL))?;
        let (mut bytes, mut filled, begun) = (vec![0; MOST_BYTES], 0, Instant::now());
        let too_large = || {
            Response::Refusal(
                "431 Request Header Fields Too Large",
                "The request is too long.".into(),
            )
        };
        let response = loop {
            filled += patiently(begun, stop, &mut || stream.read(&mut bytes[filled..]))?;
            let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
            let mut head = httparse::Request::new(&mut headers);
            match head.parse(&bytes[..filled]) {
                Ok(status) if status.is_complete() => break self.respond(&head, answer),
                Ok(_) if filled < MOST_BYTES => {}
                Ok(_) | Err(httparse::Error::TooManyHeaders) => break too_large(),
                Err(error) => break Response::Refusal("400 Bad Request", error.to_string()),
            }
        };
        let (status, kind, body) = match response {
            Response::Page(page) => ("200 OK", "text/html", page),
            Response::Json(json) => ("200 OK", "application/json", json.into()),
            Response::Refusal(status, reason) => (status, "text/plain", reason.into()),
        };
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\
             Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\n\
             Connection: close\r\n\r\n",
            body.len()
        );
        let (message, mut sent, begun) = ([head.as_bytes(), &body].concat(), 0, Instant::now());
        while sent < message.len() {
            sent += patiently(begun, stop, &mut || stream.write(&message[sent..]))?;
        }
        // To close with bytes unread would reset the connection, and the answer might be lost.
        stream.shutdown(Shutdown::Write)?;
        loop {
            patiently(begun, stop, &mut || stream.read(&mut bytes))?;
        }
    }

    fn respond(&self, head: &httparse::Request<'_, '_>, answer: &Answer<'_>) -> Response {
        let values = |name: &str| {
            let own = head.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
            Vec::from_iter(own.map(|header| String::from_utf8_lossy(header.value).to_lowercase()))
        };
        // Any other name is a site that has pointed its own at this machine. A tunnel may change the port.
        let is_local = |host: &str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            ["127.0.0.1", "localhost"].contains(&name) && port.parse::<u16>().is_ok()
        };
        let target = head.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        // Another site may link to the page, but not set the solver or an engine to work.
        let is_foreign =
            values("sec-fetch-site").iter().any(|site| site != "same-origin" && site != "none");
        if !matches!(&values("host")[..], [host] if is_local(host)) || is_foreign && path != "/" {
            return Response::Refusal(
                "403 Forbidden",
                format!("This server answers only to {}", self.address()),
            );
        }
        if head.method != Some("GET") {
            return Response::Refusal(
                "405 Method Not Allowed",
                "This server takes only GET.".into(),
            );
        }
        answer(&Request { path, query }).unwrap_or_else(|error| {
            let status = match error.kind() {
                ErrorKind::Input => "400 Bad Request",
                _ => "503 Service Unavailable",
            };
            Response::Refusal(status, error.to_string())
        })
    }
}

/// Repeats a read or a write until it moves some bytes. It fails at the end of the stream, or of the time.
fn patiently(
    begun: Instant,
    stop: &Stop,
    attempt: &mut dyn FnMut() -> std::io::Result<usize>,
) -> Result<usize> {
    while begun.elapsed() < MOST_TIME {
        stop.check()?;
        match attempt() {
            Ok(0) => break,
            Err(error)
                if matches!(
                    error.kind(),
                    IoKind::WouldBlock | IoKind::TimedOut | IoKind::Interrupted
                ) => {}
            moved => return Ok(moved?),
        }
    }
    Err(Error::input("the connection has ended"))
}

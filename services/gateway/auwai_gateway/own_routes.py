from auwai_protocol import viewing
from auwai_protocol.routes import Nothing, Route

ACCESS = Route("GET", "/v1/access", viewing.AccessQuery, viewing.Access, ("read",))
MARKDOWN = Route("POST", "/v1/markdown", viewing.MarkdownTexts, viewing.MarkdownTrees, ("read",))
SIGN_IN_METHODS = Route("GET", "/v1/sign-in", Nothing, viewing.SignInMethods)
START_SIGN_IN = Route("GET", "/v1/sign-in/start", viewing.StartSignIn, viewing.SignInAddress)
FINISH_SIGN_IN = Route("POST", "/v1/sign-in/finish", viewing.FinishSignIn, viewing.SignedIn)

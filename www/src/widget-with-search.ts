/** For the Docusaurus plugin. The build joins the two, since they compress better as one file. */
import './widget.js';
import './search.js';
